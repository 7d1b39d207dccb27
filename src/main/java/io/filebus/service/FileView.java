package io.filebus.service;

import io.filebus.ledger.AfterReadStep;
import io.filebus.ledger.LedgerFile;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A record of the ledger as users see it.
 *
 * @param location where the file is now, from its connection's folder; null if it is gone
 * @param grew whether it is an earlier file with more at its end, so that its new rows alone can be loaded
 * @param afterRead how far the after-read action has come, with {@code afterReadNote} saying why
 */
public record FileView(
        long id,
        String project,
        String operator,
        String name,
        LedgerFile.State state,
        @Nullable String reason,
        @Nullable Long run,
        long rows,
        long size,
        Instant modifiedAt,
        @Nullable String sha256,
        @Nullable String location,
        boolean ignored,
        boolean grew,
        boolean blocking,
        AfterReadStep.Stage afterRead,
        @Nullable String afterReadNote,
        Instant seenAt,
        Instant updatedAt) {

    public static FileView of(LedgerFile file) {
        return new FileView(
                file.id(),
                file.project(),
                file.operator(),
                file.name(),
                file.state(),
                file.reason(),
                file.run(),
                file.rows(),
                file.stamp().size(),
                file.stamp().modified(),
                file.sha256(),
                file.location(),
                file.ignored(),
                file.grewFrom() != null,
                file.blocking(),
                file.action().stage(),
                file.action().note(),
                file.seenAt(),
                file.updatedAt());
    }
}
