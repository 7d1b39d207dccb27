package io.filebus.service;

import io.filebus.ledger.Counts;
import io.filebus.ledger.Load;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A load as users see it.
 *
 * @param file the ledger's id for it, or null if the input is no file
 * @param counts the rows out of each operator
 */
public record LoadView(
        String id,
        long run,
        String operator,
        @Nullable Long file,
        String name,
        @Nullable String sha256,
        Load.State state,
        @Nullable String reason,
        long rowsRead,
        long rowsAccepted,
        long rowsRejected,
        Map<String, Long> counts,
        List<String> notes,
        Instant startedAt,
        @Nullable Instant endedAt) {

    public static LoadView of(Load load) {
        Optional<Load.Outcome> outcome = load.outcome();
        Counts counts = load.counts();
        return new LoadView(
                load.loadId().id().toString(),
                load.run(),
                load.operator(),
                load.file(),
                load.name(),
                load.sha256(),
                load.state(),
                load.reason(),
                counts.read(),
                counts.accepted(),
                counts.rejected(),
                outcome.map(Load.Outcome::counts).orElse(Map.of()),
                outcome.map(Load.Outcome::notes).orElse(List.of()),
                load.startedAt(),
                load.endedAt());
    }
}
