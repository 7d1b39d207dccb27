package io.filebus.web;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import io.filebus.ledger.Saved;
import io.filebus.project.Documents;
import io.filebus.project.Project;
import io.filebus.service.Projects;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@code /project-history.xhtml?name=&version=}: a version, against the one before it or {@code &against=} another. */
@Named
@ViewScoped
public class HistoryPage implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int CONTEXT_LINES = 4;

    /** A line of the differences, with its CSS class. */
    public record Line(String text, String style) {}

    @Inject
    private Address address;

    @Inject
    private ProjectFrame frame;

    @Inject
    private Projects projects;

    private transient @Nullable List<Projects.Version> versions;

    public Address getAddress() {
        return address;
    }

    public List<Projects.Version> getVersions() {
        if (versions == null) {
            versions = projects.history(frame.getName());
        }
        return versions;
    }

    public int getVersion() {
        return (int) address.number("version", frame.getProject().version());
    }

    public int getAgainst() {
        return (int) address.number("against", getVersion() - 1L);
    }

    public List<Line> getDifferences() {
        List<String> before = getAgainst() < 1 ? List.of() : lines(getAgainst());
        return UnifiedDiffUtils.generateUnifiedDiff(
                        "", "", before, DiffUtils.diff(before, lines(getVersion())), CONTEXT_LINES)
                .stream()
                .skip(3) // The two names, and the place of the first change.
                .map(text -> switch (text.charAt(0)) {
                    case '+' -> new Line(text, "added");
                    case '-' -> new Line(text, "removed");
                    case '@' -> new Line("⋯", "muted");
                    default -> new Line(text, "same");
                })
                .toList();
    }

    private List<String> lines(int version) {
        return Documents.pretty(
                        Documents.tree(projects.get(frame.getName(), version).document()))
                .lines()
                .toList();
    }

    public void restore() {
        Saved<Project> saved = projects.restore(frame.getProject(), getVersion());
        Messages.done(
                "Restored as version " + saved.version() + ".",
                Links.to("/project-history.xhtml", "name", saved.name()));
    }
}
