package io.filebus.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Postgres;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.RepetitionInfo;

class StoreAddressTest {
    private static final int NODES = 6;

    @RepeatedTest(3)
    void nodesThatStartTogetherMigrateOnce(RepetitionInfo round) throws Exception {
        Database database = Postgres.shared().database();
        var store = new StoreAddress(database.url(), database.user(), database.password());
        try (var nodes = Executors.newFixedThreadPool(NODES)) {
            List<Future<Object>> starts = new ArrayList<>();
            for (int node = 0; node < NODES; node++) {
                long lateness = Duration.ofMillis(5L * node * round.getCurrentRepetition())
                        .toNanos();
                starts.add(nodes.submit(() -> {
                    LockSupport.parkNanos(lateness);
                    store.migrate();
                    return store.requireVersion();
                }));
            }
            for (Future<Object> start : starts) {
                assertThat(start.get()).isEqualTo(store.requireVersion());
            }
        }
        assertThat(database.rows("select count(*) from " + StoreAddress.HISTORY + " where version = '1'"))
                .containsExactly("1");
    }
}
