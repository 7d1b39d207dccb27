package io.filebus.service;

import io.filebus.ledger.ConflictException;
import io.filebus.ledger.Saved;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Problem;
import io.filebus.project.Project;
import io.filebus.run.Memory;
import io.filebus.run.pickup.Pickups;
import io.filebus.runtime.ProjectsChanged;
import io.filebus.security.Caller;
import io.filebus.store.DocumentVersion.Kind;
import io.filebus.store.DocumentVersions;
import io.filebus.store.Ledger;
import io.filebus.store.ProjectStore;
import io.filebus.store.Role;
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
    private Ledger ledger;

    @Inject
    private Memory memory;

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
     * Saves a new version, in the caller's transaction if there is one.
     *
     * @param basedOn the version that was edited, 0 for a new project, or null to save whatever is there
     */
    public Saved<Project> save(String name, Project project, @Nullable Integer basedOn) {
        return save(name, project, basedOn, () -> {});
    }

    /** The same, with more work in its transaction. */
    public Saved<Project> save(String name, Project project, @Nullable Integer basedOn, Runnable alongside) {
        caller.require(Role.ADMINISTRATOR);
        Names.check(name);
        InvalidException.throwIfAny(check.problems(project));
        Saved<Project> saved = store.fromTransaction(() -> {
            Optional<Saved<Project>> before = projects.lockAndFind(name);
            int current = before.map(Saved::version).orElse(0);
            if (basedOn != null && basedOn != current) {
                throw new ConflictException(
                        basedOn == 0
                                ? "There already is a project " + name + "."
                                : "Someone else has changed " + name + " since version " + basedOn
                                        + ". Open it again, and repeat your change.");
            }
            before.ifPresent(old -> followRename(name, old.document(), project));
            Saved<Project> next = projects.save(name, project, caller.name());
            alongside.run();
            caller.did("saved project", name + ", version " + next.version());
            return next;
        });
        changed.fire(new ProjectsChanged());
        return saved;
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
                        if (projects.lock(name).activeRun() != null) {
                            throw new ConflictException(
                                    "An input cannot be renamed during a run. Save again when it has ended.");
                        }
                        ledger.rename(new Ledger.Feed(name, gone.name()), heir.name());
                        memory.rename(name, gone.name(), heir.name());
                    });
        }
    }

    /** Its runs, rows and ledger stay, and belong to any later project of the same name. */
    public void delete(String name) {
        caller.require(Role.ADMINISTRATOR);
        store.inTransaction(() -> {
            projects.delete(name);
            caller.did("deleted project", name);
        });
        changed.fire(new ProjectsChanged());
    }
}
