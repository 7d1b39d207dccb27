package io.filebus.engine;

import io.filebus.ledger.ConflictException;
import io.filebus.ledger.FileCause;
import io.filebus.ledger.FileEvent;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import io.filebus.ledger.Storage;
import io.filebus.output.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.logging.Level;
import org.apache.commons.lang3.Validate;
import org.jspecify.annotations.Nullable;

/** Ends a run for a person. That needs no worker and no other system: the fence keeps the worker from changing any more. */
public final class Cancellations {
    private final Ports ports;
    private final Storage storage;
    private final Flows flows;
    private final Leases leases;
    private final RunQueue queue;
    private final Claims claims;
    private final Committer committer;
    private final Completion completion;
    private final AbandonedLoads abandoned;

    Cancellations(
            Ports ports,
            Flows flows,
            Leases leases,
            RunQueue queue,
            Claims claims,
            Committer committer,
            Completion completion,
            AbandonedLoads abandoned) {
        this.ports = ports;
        this.storage = ports.storage();
        this.flows = flows;
        this.leases = leases;
        this.queue = queue;
        this.claims = claims;
        this.committer = committer;
        this.completion = completion;
        this.abandoned = abandoned;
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
            Execution execution = leases.seize(run);
            if (!loads.isEmpty() && loads.getFirst().state() == Load.State.COMMITTING) {
                loads.forEach(load -> setAside(run, load, user));
            } else if (!loads.isEmpty()) {
                completeAsFarAsDone(execution, run, loads, user);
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
            return Optional.of("The file's rows may already be gone from some of its tables."
                    + " It still counts as loaded, so withdraw it again when you can.");
        }
        if (loads.isEmpty()) {
            return Optional.empty();
        }
        if (loads.getFirst().state() == Load.State.COMMITTING) {
            return Optional.of(unknownCommit(loads.getFirst(), names(loads))
                    + (run.kind() == Run.Kind.LOAD && loads.getFirst().file() != null
                            ? " Such a file is held, and a retry asks that database first."
                            : ""));
        }
        List<Load> incomplete =
                loads.stream().filter(load -> !owed(load).isEmpty()).toList();
        return Optional.of(
                incomplete.isEmpty()
                        ? "All outputs have the rows of " + names(loads) + "."
                        : missingRows(
                                        incomplete.stream()
                                                .flatMap(load -> owed(load).stream())
                                                .distinct()
                                                .toList(),
                                        names(incomplete))
                                + " The other outputs have them. Such a file counts as loaded, and stays where it is.");
    }

    private static String names(List<Load> loads) {
        List<String> names = loads.stream()
                .map(load -> load.name().isEmpty() ? load.operator() : load.name())
                .distinct()
                .toList();
        return names.getFirst() + (names.size() > 1 ? " and " + (names.size() - 1) + " more" : "");
    }

    private static String unknownCommit(Load load, String files) {
        return "The database " + load.outcome().orElseThrow().connections().getFirst()
                + " may or may not have committed the rows of " + files + ". No other output has them.";
    }

    private static String missingRows(List<String> outputs, String files) {
        return "Some or all rows of " + files + " may be missing from " + String.join(", ", outputs) + ".";
    }

    /** The outputs of a committed load that are not known to have its rows. */
    private List<String> owed(Load load) {
        Optional<String> first =
                load.outcome().orElseThrow().connections().stream().findFirst();
        List<String> owed = new ArrayList<>();
        for (Output output : flows.outputs(load)) {
            if (Publisher.owes(load, output)
                    || (output.database().isPresent() && !output.database().equals(first))) {
                owed.add(output.destination());
            }
        }
        return owed;
    }

    private void setAside(Run run, Load load, String user) {
        abandoned.remember(run, load);
        Optional.ofNullable(load.file())
                .filter(file -> run.kind() == Run.Kind.LOAD)
                .map(storage.files()::get)
                .ifPresent(file -> file.apply(
                        new FileEvent.Held(FileCause.ABANDONED, by(run, user) + unknownCommit(load, "this file")),
                        ports.now()));
        committer.discard(load);
    }

    /** A file that an output may lack is not moved or deleted, since a person may have to load it again. */
    private void completeAsFarAsDone(Execution execution, Run run, List<Load> loads, String user) {
        completion.complete(execution, run, loads);
        for (Load load : loads) {
            List<String> owed = owed(load);
            if (load.file() != null && !owed.isEmpty()) {
                storage.files()
                        .get(Objects.requireNonNull(load.file()))
                        .apply(
                                new FileEvent.LeftIncomplete(by(run, user) + missingRows(owed, "this file")),
                                ports.now());
            }
        }
    }

    private static String by(Run run, String user) {
        return "Run " + run.id() + " was abandoned by " + user + ". ";
    }
}
