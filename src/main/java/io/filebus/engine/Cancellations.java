package io.filebus.engine;

import io.filebus.ledger.ConflictException;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import io.filebus.ledger.Storage;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.logging.Level;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** Ends a run for a person. That needs no worker and no other system: the fence keeps the worker from changing any more. */
public final class Cancellations {
    private static final String HALF_WITHDRAWN = "The file's rows may already be gone from some of its tables."
            + " It still counts as loaded, so withdraw it again when you can.";

    private final Ports ports;
    private final Storage storage;
    private final Leases leases;
    private final RunQueue queue;
    private final Claims claims;
    private final Committer committer;
    private final AbandonedLoads abandoned;
    private final Finisher finisher;
    private final Withdrawals withdrawals;

    Cancellations(
            Ports ports,
            Leases leases,
            RunQueue queue,
            Claims claims,
            Committer committer,
            AbandonedLoads abandoned,
            Finisher finisher,
            Withdrawals withdrawals) {
        this.ports = ports;
        this.storage = ports.storage();
        this.leases = leases;
        this.queue = queue;
        this.claims = claims;
        this.committer = committer;
        this.abandoned = abandoned;
        this.finisher = finisher;
        this.withdrawals = withdrawals;
    }

    /**
     * Files that the run has already committed stay loaded; of the others, nothing is seen. A commit that is under way
     * is finished first, by the worker.
     */
    public Run cancel(long id, Consumer<Run> alongside) {
        return change(id, run -> {
            if (isBegunWithdrawal(run)) {
                throw new ConflictException("A withdrawal that has begun cannot be cancelled, since some outputs may"
                        + " already have given their rows up. If it cannot finish, abandon it.");
            }
            run.requestCancel();
            if (committer.unfinished(run).isEmpty()) {
                end(run, null);
            }
            alongside.accept(run);
        });
    }

    /** What {@link #abandon} would leave unknown or undone. Empty if a cancel would end the run as well. */
    public Optional<String> doubt(long id) {
        return storage.fromTransaction(() -> Optional.of(storage.runs().get(id))
                .filter(run -> !run.status().ended())
                .flatMap(run -> doubt(run, committer.unfinished(run))));
    }

    /** The same in any case. A {@link ConflictException} if it cannot be abandoned. */
    public String effect(long id) {
        requireOpen(storage.runs().get(id));
        return doubt(id).orElse("The same as a cancel. Nothing is left unknown.");
    }

    private static Run requireOpen(Run run) {
        if (run.status().ended()) {
            throw new ConflictException("Run " + run.id() + " has already ended.");
        }
        return run;
    }

    /** Ends the run also in the middle of a commit. Its error then says what is not known. */
    public Run abandon(long id, String user, Consumer<Run> alongside) {
        return change(id, run -> {
            List<Load> loads = committer.unfinished(run);
            String said = "Abandoned by " + user + "."
                    + doubt(run, loads).map(text -> " " + text).orElse("");
            String by = "Run " + run.id() + " was abandoned by " + user + ". ";
            if (isBegunWithdrawal(run)) {
                withdrawals.noteAbandoned(run, by + HALF_WITHDRAWN);
            }
            Execution execution = leases.seize(run);
            if (!loads.isEmpty() && loads.getFirst().state() == Load.State.COMMITTING) {
                loads.forEach(load -> finisher.setAside(run, load, by + unknownCommit(load, "this file")));
            } else if (!loads.isEmpty()) {
                finisher.completeAsFarAsDone(run, loads, by);
            }
            if (loads.stream().anyMatch(load -> load.file() == null)) {
                // No file's record tells of it.
                run.fail(said);
            }
            execution.log(Level.WARNING, said, null);
            end(run, said);
            alongside.accept(run);
        });
    }

    private Run change(long id, Consumer<Run> change) {
        String project = storage.runs().get(id).project();
        Run run = storage.fromTransaction(() -> {
            storage.lockProject(project);
            Run locked = requireOpen(storage.runs().lock(id));
            change.accept(locked);
            return locked;
        });
        if (run.status().ended()) {
            if (run.epoch() > 0) {
                leases.dismissWorker(run);
            }
            ports.host().ended(run);
            storage.runs().open(project).stream().findFirst().ifPresent(queue::wake);
        }
        return run;
    }

    /** In the transaction that has locked the run and its project.  */
    void end(Run run, @Nullable String error) {
        Validate.validState(committer.unfinished(run).isEmpty(), "Run %d has a commit to finish", run.id());
        committer.discardStaged(run);
        claims.cancel(run);
        leases.end(run, Run.Status.CANCELLED, error);
    }

    private static boolean isBegunWithdrawal(Run run) {
        return run.kind() == Run.Kind.WITHDRAW && run.epoch() > 0;
    }

    private Optional<String> doubt(Run run, List<Load> loads) {
        if (isBegunWithdrawal(run)) {
            return Optional.of(HALF_WITHDRAWN);
        }
        if (loads.isEmpty()) {
            return Optional.empty();
        }
        boolean ofFiles = loads.getFirst().file() != null;
        if (loads.getFirst().state() == Load.State.COMMITTING) {
            return Optional.of(unknownCommit(loads.getFirst(), AbandonedLoads.names(loads))
                    + (ofFiles
                            ? " When that database answers again, retry the file: each output then gets its rows once."
                            : ""));
        }
        List<Load> incomplete = loads.stream()
                .filter(load -> !abandoned.owed(List.of(load)).isEmpty())
                .toList();
        if (incomplete.isEmpty()) {
            return Optional.of("All outputs have the rows of " + AbandonedLoads.names(loads) + ".");
        }
        return Optional.of(Finisher.missingRows(abandoned.owed(incomplete), AbandonedLoads.names(incomplete))
                + " The other outputs have them."
                + (ofFiles
                        ? " Such a file counts as loaded, and stays where it is. Retry it later to add the missing rows."
                        : ""));
    }

    private static String unknownCommit(Load load, String files) {
        return "The database " + AbandonedLoads.firstDatabase(load) + " may or may not have committed the rows of "
                + files + ". No other output has them.";
    }
}
