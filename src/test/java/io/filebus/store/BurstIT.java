package io.filebus.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Feed;
import io.filebus.testing.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** Many one-row files at once on the embedded store. The system property {@code filebus.burst} sets their number. */
class BurstIT {
    private static final int FILES = Integer.getInteger("filebus.burst", 15_000);

    @Test
    void theStoresFileStaysInStepWithItsContent() throws Exception {
        try (Server server = new Server().start()) {
            var feed = new Feed(server).manual(Feed.COLUMNS);
            for (int id = 0; id < FILES; id++) {
                Files.writeString(feed.folder().resolve(id + ".csv"), "id,qty\n" + id + ",1\n");
            }
            Path file = server.home().resolve("store/filebus.mv.db");
            var largest = new AtomicLong();
            long start = System.nanoTime();

            feed.watched(Feed.COLUMNS);
            Feed.soon()
                    .atMost(Duration.ofMinutes(20))
                    .pollInterval(Duration.ofMillis(500))
                    .until(() -> {
                        largest.accumulateAndGet(Files.size(file), Math::max);
                        try (var left = Files.list(feed.folder())) {
                            return left.noneMatch(Files::isRegularFile);
                        }
                    });
            System.out.printf(
                    "%d files in %d s, with %d s of CPU since the start; the store's file had at most %d MB%n",
                    FILES,
                    (System.nanoTime() - start) / 1_000_000_000,
                    server.process().info().totalCpuDuration().orElseThrow().toSeconds(),
                    largest.get() >> 20);

            assertThat(feed.ids()).hasSize(FILES).doesNotHaveDuplicates();
            assertThat(largest.get()).isLessThan((48L << 20) + FILES * 6_000L);
            Feed.soon().atMost(Duration.ofMinutes(8)).until(() -> Files.size(file) < (16L << 20) + FILES * 2_200L);
            System.out.printf(
                    "After %d s it has %d MB%n", (System.nanoTime() - start) / 1_000_000_000, Files.size(file) >> 20);
        }
    }
}
