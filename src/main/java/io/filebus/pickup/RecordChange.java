package io.filebus.pickup;

import io.filebus.ledger.LedgerFile;
import java.time.Instant;

/** What is to become of a file's record: decided outside a transaction, and applied to the managed record in one. */
interface RecordChange {
    void apply(LedgerFile file, Instant now);
}
