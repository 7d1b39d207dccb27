package io.filebus.engine;

import io.filebus.database.Targets;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.ProjectMemory.Restored;
import io.filebus.output.Output;
import java.sql.SQLException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** A restored store does not know what was loaded after its backup, but a target database does. */
final class RestoreCheck {
    private RestoreCheck() {}

    /** A sentence that names an output which may have got rows of the file between the backup and the restore. */
    static Optional<String> doubt(Optional<Restored> restored, LedgerFile file, List<Output> outputs, Targets targets)
            throws SQLException {
        if (restored.isPresent()
                && file.stamp().modified().isBefore(restored.get().restoredAt())) {
            Restored times = restored.get();
            for (Output output : outputs) {
                if (output.mayHave(targets, file.project(), file.name(), times.backupAt(), times.restoredAt())) {
                    return Optional.of("The store was restored from a backup of "
                            + times.backupAt().truncatedTo(ChronoUnit.SECONDS) + ", and " + output.name()
                            + " may have got rows of this file since then.");
                }
            }
        }
        return Optional.empty();
    }
}
