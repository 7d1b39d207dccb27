package io.filebus.incident;

import io.filebus.store.Incident;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An incident as users see it.
 *
 * @param count how many files, gaps, deadlines or triggers it is about; the message is that of the latest
 * @param endedAt null while the trouble lasts
 */
public record IncidentView(
        long id,
        String project,
        Incident.Kind kind,
        int count,
        String message,
        @Nullable Long file,
        @Nullable Long run,
        Instant openedAt,
        @Nullable Instant endedAt,
        boolean dismissed) {
    static IncidentView of(Incident incident) {
        return new IncidentView(
                incident.id(),
                incident.project(),
                incident.kind(),
                incident.troubles(),
                incident.message(),
                incident.file(),
                incident.run(),
                incident.openedAt(),
                incident.clearedAt(),
                incident.dismissed());
    }
}
