package io.filebus.web.catalog;

import io.filebus.bus.RefusedException;
import io.filebus.catalog.Catalog;
import io.filebus.catalog.Installs;
import io.filebus.catalog.Previews;
import io.filebus.catalog.Sample;
import io.filebus.catalog.Samples;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.ledger.Saved;
import io.filebus.project.Connection;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Project;
import io.filebus.security.Caller;
import io.filebus.service.Connections;
import io.filebus.service.Projects;
import io.filebus.store.Role;
import io.filebus.web.Links;
import io.filebus.web.Messages;
import io.filebus.web.NameReuse;
import io.filebus.web.designer.Choices;
import io.filebus.web.designer.FolderView;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The page that goes from a file to a project: browse, see, decide, review, install. */
@Named
@ViewScoped
public class Assistant implements Serializable {
    private static final long serialVersionUID = 1;
    private static final List<String> STEPS = List.of("Browse", "See", "Decide", "Review and install");

    /** A file that detection could not read, and why. */
    public record Refusal(String location, String reason) {}

    @Inject
    private Caller caller;

    @Inject
    private Connections connections;

    @Inject
    private Projects projects;

    @Inject
    private NameReuse reuse;

    @Inject
    private Catalog catalog;

    @Inject
    private Samples samples;

    @Inject
    private Previews previews;

    @Inject
    private Installs installs;

    private List<Saved<Connection>> known = List.of();
    private String connection = "";
    private @Nullable String project;
    private @Nullable FolderView folder;
    private @Nullable PlanEditor plan;
    private @Nullable Refusal refusal;
    private int step;

    public String getConnection() {
        return connection;
    }

    public void setConnection(@Nullable String name) {
        connection = Objects.toString(name, "");
    }

    public @Nullable String project() {
        return project;
    }

    /** Either name may be empty. */
    public void open(String connectionName, String projectName) {
        connection = connectionName;
        project = projectName.isEmpty() ? null : projectName;
        caller.require(Role.ADMINISTRATOR);
        known = connections.list();
        Optional<InputFile> input = Optional.ofNullable(project)
                .flatMap(name -> projects.get(name).document().operatorsOf(InputFile.class).stream()
                        .findFirst())
                .filter(found -> folders().contains(found.connection()));
        if (!connection.isEmpty()) {
            connections.get(connection);
        }
        if (!folders().contains(connection)) {
            connection = input.map(InputFile::connection)
                    .orElse(folders().size() == 1 ? folders().getFirst() : "");
        }
        browse(input.map(InputFile::folder)
                .filter(start -> !start.contains("${"))
                .orElse(""));
    }

    public void browse(String start) {
        refusal = null;
        folder = connection.isEmpty()
                ? null
                : new FolderView(catalog, connection, start, location -> choose(location, Layout.UNKNOWN));
    }

    private void choose(String location, Layout given) throws IOException {
        var sample = new Sample.Stored(connection, location);
        List<String> databases = Choices.named(known, Connection.Database.class);
        try {
            Catalog.Suggestion suggested = catalog.suggest(sample, given, project);
            plan = new PlanEditor(suggested, sample, databases, samples, previews, installs);
            refusal = null;
            step = 1;
        } catch (RefusedException e) {
            plan = null;
            refusal = new Refusal(location, String.valueOf(e.getMessage()));
        }
    }

    public @Nullable Refusal refusal() {
        return refusal;
    }

    public List<FormatType> types() {
        return List.of(FormatType.values());
    }

    /** Tries the refused file as this type. */
    public void readAs(FormatType type) throws IOException {
        choose(Objects.requireNonNull(refusal).location(), new Layout(Format.UNKNOWN.withType(type), null));
    }

    public List<String> folders() {
        return Choices.named(known, Connection.Folder.class);
    }

    public List<String> steps() {
        return STEPS;
    }

    public int step() {
        return step;
    }

    /** Going on needs the steps so far to be sound. */
    public void go(int next) {
        if (plan == null) {
            return;
        }
        plan.reshape();
        int faulty = plan.firstFaultyStep();
        if (next > step && faulty < next) {
            step = faulty;
            throw new InvalidException("", "Mend what is marked first.");
        }
        step = next;
    }

    public @Nullable FolderView folder() {
        return folder;
    }

    /** Null until a file is chosen. */
    public @Nullable PlanEditor plan() {
        return plan;
    }

    public void install() {
        PlanEditor editor = Objects.requireNonNull(plan);
        editor.reshape();
        if (!editor.problems().isEmpty()) {
            throw new InvalidException("", "Nothing was installed: mend what is marked first.");
        }
        Saved<Project> saved = editor.install(reuse.choice(editor.project()));
        String state = saved.document().live() ? "." : ". It is disabled until you enable it.";
        Messages.done("Installed " + saved.name() + state, new Links().project(saved.name()));
    }
}
