package io.filebus.engine;

import io.filebus.ledger.ProjectRecords;
import io.filebus.ledger.Storage;
import io.filebus.memory.Budget;
import java.time.Clock;
import java.time.Instant;

/** All that the engine needs from outside. */
public record Ports(
        Storage storage, ProjectRecords projects, Endpoints endpoints, Host host, Clock clock, Budget budget) {
    Instant now() {
        return clock.instant();
    }
}
