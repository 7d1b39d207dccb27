package io.filebus.service;

import io.filebus.ledger.ConflictException;
import io.filebus.ledger.ProjectEntry;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Run;
import io.filebus.security.Caller;
import io.filebus.store.Leftovers;
import io.filebus.store.ProjectStates;
import io.filebus.store.ProjectStore;
import io.filebus.store.Role;
import io.filebus.store.RunStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** What a deleted project leaves under its name, which the next project of that name takes over or has removed. */
@ApplicationScoped
public class DeletedProjects {
    /** In the project's state from the first batch of a clean start to its end, so that nobody takes over a part. */
    private static final String CLEARING = "clearing";

    /** How much is left. */
    public record Remains(long files, long runs) {
        /** For a sentence such as "It takes over …". */
        public String words() {
            return "the rows, files and kept values of a deleted project of the same name (" + count(files, "file")
                    + ", " + count(runs, "run") + ")";
        }

        private static String count(long number, String noun) {
            return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
        }
    }

    @Inject
    private Caller caller;

    @Inject
    private Store store;

    @Inject
    private ProjectStore projects;

    @Inject
    private ProjectStates states;

    @Inject
    private ProjectMemory memory;

    @Inject
    private RunStore runs;

    @Inject
    private Leftovers leftovers;

    /** What a new project of this name would take over. Empty if the name is in use, or nothing is left under it. */
    public Optional<Remains> remains(String name) {
        caller.require(Role.VIEWER);
        if (projects.find(name).isPresent() || isClearing(name)) {
            return Optional.empty();
        }
        return Optional.of(new Remains(leftovers.files(name), leftovers.runs(name)))
                .filter(found -> found.files() + found.runs() > 0 || memory.keepsValues(name));
    }

    /** Decides on a clean start, if the name is a deleted project's. {@link #finishClearing} does the work. */
    void beginClearing(String name) {
        store.inTransaction(() -> {
            if (isDeleted(name)) {
                remains(name).ifPresent(remains -> {
                    List<Run> open = runs.open(name);
                    if (!open.isEmpty()) {
                        throw new ConflictException("Run " + open.getFirst().id() + " of the deleted project " + name
                                + " has not ended yet. Start clean when it has.");
                    }
                    states.put(name, CLEARING, "true");
                    caller.did("started clean", name + ", without " + remains.words());
                });
            }
        });
    }

    /** Ends a clean start that has begun, also one that a crash interrupted. Each batch has its own transaction. */
    void finishClearing(String name) {
        while (isClearing(name)) {
            store.inTransaction(() -> {
                projects.lock(name);
                if (isClearing(name) && !leftovers.deleteSome(name)) {
                    leftovers.deleteState(name);
                }
            });
        }
    }

    /** With the project locked: someone else may have begun a clean start since {@link #finishClearing}. */
    void checkNotClearing(String name) {
        if (isClearing(name)) {
            throw new ConflictException("Someone else is giving " + name + " a clean start. Save again.");
        }
    }

    private boolean isDeleted(String name) {
        return projects.lockIfThere(name).filter(ProjectEntry::deleted).isPresent();
    }

    private boolean isClearing(String name) {
        return states.get(name, CLEARING).isPresent();
    }
}
