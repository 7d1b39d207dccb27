package io.filebus.service;

import io.filebus.ledger.ConflictException;
import io.filebus.ledger.Feed;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.pickup.Pickups;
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
import java.util.function.UnaryOperator;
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

    /** Saves a change of the present version as a new one. */
    public void change(String name, UnaryOperator<Project> change) {
        Saved<Project> present = get(name);
        save(name, change.apply(present.document()), present.version());
    }

    public List<Problem> problems(Project project) {
        caller.require(Role.VIEWER);
        return check.problems(project);
    }

    /**
     * Saves a new version. A new project takes over what a deleted one of its name has left.
     *
     * @param basedOn the version that was edited, 0 for a new project, or null to save whatever is there
     */
    public Saved<Project> save(String name, Project project, @Nullable Integer basedOn) {
        return save(name, project, basedOn, Start.TAKE_OVER).project();
    }

    /** The same, with the choice of a clean start. That means nothing where the project is there. */
    public Outcome save(String name, Project project, @Nullable Integer basedOn, Start start) {
        return save(name, project, basedOn, start, () -> {});
    }

    /** The same, with more work in its transaction. */
    public Outcome save(String name, Project project, @Nullable Integer basedOn, Start start, Runnable alongside) {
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
            caller.did(
                    "saved project",
                    name + ", version " + next.version()
                            + taken.map(remains -> ", with " + remains.words()).orElse(""));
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
        List<Long> running = store.fromTransaction(() -> {
            projects.delete(name);
            caller.did("deleted project", name);
            return cancelQueued(name);
        });
        changed.fire(new ProjectsChanged());
        // Stopping a run may call its targets, which must not happen while the project is locked.
        for (long run : running) {
            try {
                runs.cancel(run);
            } catch (ConflictException e) {
                // It has ended meanwhile.
            }
        }
    }

    /** With the project locked, so that none of them can start. Returns the runs that are running. */
    private List<Long> cancelQueued(String name) {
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
        List<Long> running = new ArrayList<>();
        for (Run run : open) {
            if (run.status() == Run.Status.QUEUED) {
                runs.cancel(run.id());
            } else {
                running.add(run.id());
            }
        }
        return running;
    }
}
