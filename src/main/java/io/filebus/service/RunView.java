package io.filebus.service;

import io.filebus.ledger.Counts;
import io.filebus.ledger.Run;
import io.filebus.project.Documents;
import jakarta.json.JsonObject;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A run as users see it.
 *
 * @param parameters the values now, which at the end are those that the run ended with
 * @param progress from 0 to 1
 * @param waitsFor what it has stood still for since {@code waitingSince}
 */
public record RunView(
        long id,
        String project,
        int projectVersion,
        Run.Kind kind,
        Run.Cause cause,
        String startedBy,
        Run.Status status,
        int fileCount,
        long rowsRead,
        long rowsAccepted,
        long rowsRejected,
        double progress,
        JsonObject startParameters,
        JsonObject parameters,
        @Nullable String error,
        @Nullable String waitsFor,
        @Nullable Instant waitingSince,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt,
        @Nullable String node) {

    public static RunView of(Run run) {
        Counts counts = run.counts();
        return new RunView(
                run.id(),
                run.project(),
                run.projectVersion(),
                run.kind(),
                run.cause(),
                run.startedBy(),
                run.status(),
                run.files(),
                counts.read(),
                counts.accepted(),
                counts.rejected(),
                run.progress(),
                run.startParameters(),
                withoutFileLists(run.parameters()),
                run.error(),
                run.waitsFor(),
                run.waitingSince(),
                run.createdAt(),
                run.startedAt(),
                run.endedAt(),
                run.node());
    }

    /** They can be thousands of names long, and the run's loads have the same. */
    private static JsonObject withoutFileLists(JsonObject parameters) {
        var shown = Documents.JSON.createObjectBuilder(parameters);
        parameters.keySet().stream().filter(name -> name.endsWith(".files")).forEach(shown::remove);
        return shown.build();
    }
}
