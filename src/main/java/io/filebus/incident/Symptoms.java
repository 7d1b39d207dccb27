package io.filebus.incident;

import io.filebus.ledger.FileWarning;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.Run;
import io.filebus.store.Alert;
import io.filebus.store.Incident.Kind;
import io.filebus.store.Incident.Trouble;
import io.filebus.store.Ledger;
import io.filebus.store.Outbox;
import io.filebus.store.Page;
import io.filebus.store.Signs;
import io.filebus.store.Signs.Arrival;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the troubles that a project's files, runs and triggers show by themselves. */
@ApplicationScoped
public class Symptoms {
    private static final String RUNS = "runs";
    private static final int STUCK_TRIES = 3;

    /** Failures are one trouble however long they go on, so they all have one time. */
    private static final Instant ALWAYS = Instant.EPOCH;

    /** The last run that has been looked at, and the last that failed if none has succeeded since. */
    public record Progress(long seen, @Nullable Trouble failure) {}

    @Inject
    private Signs signs;

    @Inject
    private Ledger ledger;

    @Inject
    private TriggerLog triggers;

    @Inject
    private Outbox outbox;

    void examine(Look look) {
        unloaded(look, State.REFUSED, Kind.REFUSED, " was refused. ");
        unloaded(look, State.HELD, Kind.HELD, " is held. ");
        signs.stuck(look.name(), STUCK_TRIES)
                .forEach(file -> look.add(new Trouble(
                        Kind.STUCK,
                        file.seenAt(),
                        file.name() + ": " + file.action().note(),
                        file.id(),
                        file.run())));
        for (FileWarning warning : ledger.warnings(look.name())) {
            look.add(new Trouble(kind(warning), warning.since(), warning.message(), warning.file(), warning.run()));
        }
        failure(look).ifPresent(look::add);
        outbox.oldestUnsent(look.name()).ifPresent(alert -> unsent(look, alert));
        if (look.project().live()) {
            look.project().triggersByKey().keySet().forEach(key -> trigger(look, key));
        }
    }

    static Kind kind(FileWarning warning) {
        return switch (warning.kind()) {
            case REJECTS -> Kind.REJECTS;
            case COLUMNS -> Kind.COLUMNS;
            case DROPPED -> Kind.DROPPED;
            case INCOMPLETE, HALF_WITHDRAWN -> Kind.INCOMPLETE;
        };
    }

    private void unloaded(Look look, State state, Kind kind, String verb) {
        List<Arrival> files = new ArrayList<>(signs.inState(look.name(), state, Page.ALL));
        files.sort(Comparator.comparing(Arrival::at).thenComparingLong(Arrival::id));
        for (int i = 0; i < files.size(); i++) {
            Arrival file = files.get(i);
            // An incident shows only its latest trouble, so of thousands of files in a row one is fetched.
            boolean shown = i + 1 == files.size()
                    || file.at().plus(Review.NEAR).isBefore(files.get(i + 1).at());
            LedgerFile record = shown ? ledger.get(file.id()) : null;
            String message = file.name() + verb + (record == null ? "" : Objects.toString(record.reason(), ""));
            look.add(new Trouble(kind, file.at(), message.strip(), file.id(), record == null ? null : record.run()));
        }
    }

    /** Every run is looked at once, so that a failure is noticed also if a success follows at once. */
    private Optional<Trouble> failure(Look look) {
        Progress progress = look.recall(RUNS, Progress.class).orElse(new Progress(0, null));
        Trouble noticed = null;
        for (Run run : signs.runsAfter(look.name(), progress.seen())) {
            if (!run.status().ended()) {
                stall(look, run);
                noticed = run.error() == null ? noticed : failure(run, " cannot end. ");
                break;
            }
            Trouble failure = progress.failure();
            boolean abandoned = run.status() == Run.Status.CANCELLED && run.error() != null;
            if (run.kind() == Run.Kind.LOAD && abandoned && run.failure() != null) {
                failure = failure(run, " did not finish. ");
                noticed = failure;
            } else if ((run.kind() == Run.Kind.LOAD || run.cause() == Run.Cause.COMPLETION)
                    && run.status() != Run.Status.CANCELLED) {
                // A refused or held file is a trouble of its own.
                failure = run.status() == Run.Status.FAILED && !signs.refusedAFile(run)
                        ? failure(run, " failed. ")
                        : null;
                noticed = failure == null ? noticed : failure;
            }
            progress = new Progress(run.id(), failure);
        }
        look.keep(RUNS, progress);
        return Optional.ofNullable(noticed == null ? progress.failure() : noticed)
                .or(() -> signs.postponed(look.name())
                        .map(file -> new Trouble(
                                Kind.FAILED, ALWAYS, file.name() + ": " + file.reason(), file.id(), file.run())));
    }

    private static void stall(Look look, Run run) {
        Instant since = run.waitingSince();
        if (since != null && since.plus(Patience.STALL).isBefore(look.now())) {
            look.add(new Trouble(
                    Kind.STALLED,
                    since,
                    "Run " + run.id() + " is waiting for " + run.waitsFor() + ".",
                    null,
                    run.id()));
        } else if (since != null) {
            look.reviewAt(since.plus(Patience.STALL));
        }
    }

    /** It goes by the alert's age, since one that waits behind others has no error yet. Nothing tells when it is sent. */
    private static void unsent(Look look, Alert alert) {
        Instant overdue = alert.createdAt().plus(Patience.STALL);
        if (overdue.isBefore(look.now())) {
            String why = Objects.requireNonNullElse(alert.error(), "Its server has not answered yet.");
            look.add(new Trouble(
                    Kind.UNSENT,
                    alert.createdAt(),
                    "The alert \"" + alert.subject() + "\" has not been sent by "
                            + alert.recipient().channel().word() + ". " + why,
                    null,
                    null));
            look.reviewAt(look.now().plus(Patience.CALM));
        } else {
            look.reviewAt(overdue);
        }
    }

    private static Trouble failure(Run run, String verb) {
        return new Trouble(Kind.FAILED, ALWAYS, "Run " + run.id() + verb + run.error(), null, run.id());
    }

    private void trigger(Look look, String key) {
        String trouble = triggers.status(look.name(), key).trouble();
        if (trouble != null) {
            Instant since = look.recall("trigger " + key, Instant.class).orElse(look.now());
            look.keep("trigger " + key, since);
            if (since.plus(Patience.BLIP).isBefore(look.now())) {
                look.add(new Trouble(Kind.TRIGGER, since, "The trigger " + key + ": " + trouble, null, null));
            }
        }
    }
}
