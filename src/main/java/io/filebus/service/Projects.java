package io.filebus.service;

import io.filebus.ledger.ConflictException;
import io.filebus.ledger.Feed;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.pickup.Pickups;
import io.filebus.project.Documents;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Problem;
import io.filebus.project.Project;
import io.filebus.runtime.ProjectsChanged;
import io.filebus.security.Caller;
import io.filebus.service.DeletedProjects.Remains;
import io.filebus.store.DocumentVersion.Kind;
import io.filebus.store.DocumentVersions;
import io.filebus.store.Ledger;
import io.filebus.store.ProjectStore;
import io.filebus.store.Role;
import io.filebus.store.RunStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Event;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What users do with projects. */
@ApplicationScoped
public class Projects {
    /** One entry of a project's history. */
    public record Version(int version, Instant savedAt, String savedBy) {}

    /** What a new project does with the rows, files and kept values that a deleted one has left under its name. */
    public enum Start {
        TAKE_OVER,
        CLEAN;

        public static Start of(boolean fresh) {
            return fresh ? CLEAN : TAKE_OVER;
        }
    }

    /** What the audit trail calls a save, and what it adds after the project's name and version. */
    public record Deed(String words, String detail) {
        static final Deed SAVE = new Deed("saved project", "");
    }

    /** A saved project. {@code notice} says what became of a deleted one of its name, if there was one. */
    public record Outcome(Saved<Project> project, @Nullable String notice) {}

    @Inject
    private Caller caller;

    @Inject
    private Store store;

    @Inject
    private ProjectStore projects;

    @Inject
    private DocumentVersions versions;

    @Inject
    private ProjectCheck check;

    @Inject
    private DeletedProjects deleted;

    @Inject
    private RunStore runStore;

    @Inject
    private Runs runs;

    @Inject
    private Ledger ledger;

    @Inject
    private ProjectMemory memory;

    @Inject
    private Event<ProjectsChanged> changed;

    public List<Saved<Project>> list() {
        caller.require(Role.VIEWER);
        return projects.all();
    }

    public Optional<Saved<Project>> find(String name) {
        caller.require(Role.VIEWER);
        return projects.find(name);
    }

    public Saved<Project> get(String name) {
        caller.require(Role.VIEWER);
        return projects.get(name);
    }

    public Saved<Project> get(String name, int version) {
        caller.require(Role.VIEWER);
        return projects.version(name, version);
    }

    /** Newest first. */
    public List<Version> history(String name) {
        return versions.history(Kind.PROJECT, get(name).name()).stream()
                .map(saved -> new Version(saved.version(), saved.savedAt(), saved.savedBy()))
                .toList();
    }

    public void setEnabled(String name, boolean enabled) {
        Saved<Project> present = get(name);
        save(name, present.document().withEnabled(enabled), present.version(), Start.TAKE_OVER);
    }

    /** The copy starts disabled, or it would at once take the same files. */
    public void copy(String name, String copyName, Start start) {
        Saved<Project> original = get(name);
        var deed = new Deed("copied project", ", from " + name + ", version " + original.version());
        save(copyName, original.document().withEnabled(false), 0, start, deed, () -> {});
    }

    /** Saves an old version as the next one. Whether the project is enabled stays as it is in {@code present}. */
    public Saved<Project> restore(Saved<Project> present, int version) {
        Project old = get(present.name(), version)
                .document()
                .withEnabled(present.document().enabled());
        var deed = new Deed("restored project", ", from version " + version);
        return save(present.name(), old, present.version(), Start.TAKE_OVER, deed, () -> {})
                .project();
    }

    public Outcome importDocument(String name, Project project, @Nullable Integer basedOn, Start start) {
        return save(name, project, basedOn, start, new Deed("imported project", ""), () -> {});
    }

    public List<Problem> problems(Project project) {
        caller.require(Role.VIEWER);
        return check.problems(project);
    }

    /**
     * Saves a new version.
     *
     * @param basedOn the version that was edited, 0 for a new project, or null to save whatever is there
     * @param start means nothing where the project is there
     */
    public Outcome save(String name, Project project, @Nullable Integer basedOn, Start start) {
        return save(name, project, basedOn, start, Deed.SAVE, () -> {});
    }

    /** The same, under its own name in the audit trail, and with more work in its transaction. */
    public Outcome save(
            String name, Project project, @Nullable Integer basedOn, Start start, Deed deed, Runnable alongside) {
        caller.require(Role.ADMINISTRATOR);
        Names.check(name);
        InvalidException.throwIfAny(check.problems(project));
        Optional<Remains> removed = start == Start.CLEAN ? deleted.remains(name) : Optional.empty();
        if (removed.isPresent()) {
            checkBase(name, basedOn, 0);
            deleted.beginClearing(name);
        }
        deleted.finishClearing(name);
        Outcome outcome = store.fromTransaction(() -> {
            Optional<Saved<Project>> before = projects.lockAndFind(name);
            checkBase(name, basedOn, before.map(Saved::version).orElse(0));
            deleted.checkNotClearing(name);
            Optional<Remains> taken = deleted.remains(name);
            before.ifPresent(old -> followRename(name, old.document(), project));
            Saved<Project> next = projects.save(name, project, caller.name());
            alongside.run();
            audit(deed, before.map(Saved::document), next, taken);
            return new Outcome(
                    next,
                    taken.map(remains -> name + " has taken over " + remains.words() + ".")
                            .or(() -> removed.map(
                                    remains -> name + " has started clean, without " + remains.words() + "."))
                            .orElse(null));
        });
        changed.fire(new ProjectsChanged());
        return outcome;
    }

    /** Enabling and disabling have an entry of their own, whichever way the document came. */
    private void audit(Deed deed, Optional<Project> before, Saved<Project> next, Optional<Remains> taken) {
        String subject = next.name() + ", version " + next.version();
        boolean enabled = next.document().live();
        boolean switched = enabled != before.map(Project::live).orElse(false);
        boolean onlySwitched = switched
                && deed.equals(Deed.SAVE)
                && before.map(old -> Documents.tree(old.withEnabled(enabled)))
                        .equals(Optional.of(Documents.tree(next.document().withEnabled(enabled))));
        if (!onlySwitched) {
            caller.did(
                    deed.words(),
                    subject
                            + deed.detail()
                            + taken.map(remains -> ", with " + remains.words()).orElse(""));
        }
        if (switched) {
            caller.did(enabled ? "enabled project" : "disabled project", subject);
        }
    }

    private static void checkBase(String name, @Nullable Integer basedOn, int current) {
        if (basedOn != null && basedOn != current) {
            throw new ConflictException(
                    basedOn == 0
                            ? "There already is a project " + name + "."
                            : "Someone else has changed " + name + " since version " + basedOn
                                    + ". Open it again, and repeat your change.");
        }
    }

    /** An input that has only been renamed keeps its ledger; without it, every file left in place would load again. */
    private void followRename(String name, Project before, Project after) {
        List<InputFile> added = new ArrayList<>(after.operatorsOf(InputFile.class));
        added.removeIf(input -> Pickups.input(before, input.name()).isPresent());
        for (InputFile gone : before.operatorsOf(InputFile.class)) {
            if (Pickups.input(after, gone.name()).isPresent()) {
                continue;
            }
            added.stream()
                    .filter(input -> input.connection().equals(gone.connection()))
                    .max(Comparator.comparing(input -> Objects.equals(input.mask(), gone.mask())))
                    .ifPresent(heir -> {
                        added.remove(heir);
                        if (!runStore.open(name).isEmpty()) {
                            throw new ConflictException(
                                    "An input cannot be renamed while a run is queued or running. Save again when it has ended.");
                        }
                        ledger.rename(new Feed(name, gone.name()), heir.name());
                        memory.rename(name, gone.name(), heir.name());
                    });
        }
    }

    /** The project's runs that have not ended, oldest first. */
    public List<RunView> openRuns(String name) {
        caller.require(Role.VIEWER);
        return runStore.open(name).stream().map(RunView::of).toList();
    }

    /**
     * Cancels the project's queued runs and asks its running one to stop. Its runs, rows and ledger stay, for a later
     * project of the same name to take over.
     */
    public void delete(String name) {
        caller.require(Role.ADMINISTRATOR);
        store.inTransaction(() -> {
            projects.delete(name);
            caller.did("deleted project", name);
            cancelRuns(name);
        });
        changed.fire(new ProjectsChanged());
    }

    /** With the project locked, so that none of them can start. */
    private void cancelRuns(String name) {
        List<Run> open = runStore.open(name).stream()
                .map(run -> runStore.lock(run.id()))
                .filter(run -> !run.status().ended())
                .toList();
        for (Run run : open) {
            if (run.kind() == Run.Kind.WITHDRAW) {
                throw new ConflictException("Run " + run.id() + " is a withdrawal, which cannot be cancelled. Delete "
                        + name + " when it has ended.");
            }
        }
        open.reversed().forEach(run -> runs.cancel(run.id()));
    }
}
