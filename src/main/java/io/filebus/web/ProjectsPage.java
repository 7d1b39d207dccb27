package io.filebus.web;

import io.filebus.ledger.Saved;
import io.filebus.project.Documents;
import io.filebus.project.InvalidException;
import io.filebus.project.Project;
import io.filebus.service.Names;
import io.filebus.service.Overview;
import io.filebus.service.Projects;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.primefaces.model.file.UploadedFile;

/** {@code /projects.xhtml}, and the names that other pages filter by. */
@Named
@RequestScoped
public class ProjectsPage {
    private static final int LARGEST_DOCUMENT = 10 << 20;

    @Inject
    private Projects projects;

    @Inject
    private NameReuse reuse;

    @Inject
    private Overview overview;

    private @Nullable List<Overview.Feed> feeds;
    private @Nullable UploadedFile document;
    private String name = "";

    public List<Overview.Feed> getFeeds() {
        if (feeds == null) {
            feeds = overview.feeds();
        }
        return feeds;
    }

    /** Of all projects, and the one chosen even if it has been deleted. */
    public SortedSet<String> names(@Nullable String chosen) {
        SortedSet<String> names =
                projects.list().stream().map(Saved::name).collect(Collectors.toCollection(TreeSet::new));
        if (StringUtils.isNotEmpty(chosen)) {
            names.add(chosen);
        }
        return names;
    }

    /** An imported project starts disabled, so that it takes no file before someone has looked at it. */
    public void importProject() {
        if (document == null || document.getSize() == 0 || document.getSize() > LARGEST_DOCUMENT) {
            throw new InvalidException("document", "choose the JSON file of an exported project");
        }
        String chosen = name.isEmpty() ? FilenameUtils.getBaseName(document.getFileName()) : name;
        Names.check(chosen);
        Projects.Start start = reuse.choice(chosen);
        try {
            Project project = Documents.read(
                    new String(document.getContent(), StandardCharsets.UTF_8).replaceFirst("^\uFEFF", ""),
                    Project.class);
            projects.importDocument(chosen, project.withEnabled(false), 0, start);
        } catch (InvalidException e) {
            throw new InvalidException("document", "in this file, " + e.getMessage());
        }
        Messages.done(
                "Imported " + chosen + ". It is disabled until you enable it.",
                Links.to("/project.xhtml", "name", chosen));
    }

    public @Nullable UploadedFile getDocument() {
        return document;
    }

    public void setDocument(@Nullable UploadedFile document) {
        this.document = document;
    }

    public String getName() {
        return name;
    }

    public void setName(String name) {
        this.name = name.strip();
    }
}
