package io.filebus.engine.model;

import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import java.time.Instant;
import java.util.List;

/**
 * A file that one input has loaded, with its corrections and its growth.
 *
 * @param records its record, and one more for each time that it grew
 * @param load the first of its loads
 * @param design the project version of that load
 * @param rows those that the oracle accepts
 */
record StandingFile(List<LedgerFile> records, Load load, Design design, Content content, List<Row> rows) {
    LedgerFile first() {
        return records.getFirst();
    }

    String name() {
        return first().name();
    }

    /** Its place in the feed's order, which {@link LedgerChecks} holds against what the sender did. */
    Instant time() {
        return first().orderTime().orElseThrow();
    }

    Design.Input input() {
        return design.input(first().operator());
    }

    @Override
    public String toString() {
        return "%s of %s (record %d, version %d) %s"
                .formatted(name(), input().name(), first().id(), load.projectVersion(), rows);
    }
}
