package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Server;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Kills the server at seeded random moments while files load, stops its target, fills its disk and takes its folder
 * away. The system properties {@code filebus.kills}, {@code filebus.store} (h2 or postgres) and {@code filebus.seed}
 * make a longer run.
 */
class FaultIT {
    private static final int KILLS = Integer.getInteger("filebus.kills", 3);
    private static final int KILLS_A_CYCLE = 10;

    private final Random random = new Random(Long.getLong("filebus.seed", 1));

    @Test
    void noRowIsLostOrDoubledAndEveryFileIsAccountedFor() throws Exception {
        try (Postgres target = Postgres.own();
                Server server = new Server()) {
            if (System.getProperty("filebus.store", "h2").equals("postgres")) {
                server.withStore(Postgres.shared().database());
            }
            var traffic = new Traffic(server.start(), target.database(), random);
            List<Instant> kills = new ArrayList<>();
            for (int kill = 0; kill < KILLS; kill++) {
                if (kill % KILLS_A_CYCLE == 0) {
                    duringALoad(traffic, target::stop, target::start);
                    duringALoad(traffic, () -> limitFileSize(server, "1"), () -> limitFileSize(server, "unlimited"));
                    Path folder = traffic.feed().folder();
                    Path away = folder.resolveSibling("away");
                    duringALoad(
                            traffic,
                            () -> Server.unchecked(() -> Files.move(folder, away)),
                            () -> Server.unchecked(() -> Files.move(away, folder)));
                    awaitEmptyFolder(traffic);
                }
                do {
                    reachALoad(traffic);
                } while (waiting(traffic) == 0);
                server.kill();
                kills.add(Instant.now());
                traffic.assertNoPartInTheTable();
                server.start();
            }
            traffic.assertAllOnce(server.rest());
            List<JsonObject> runs = traffic.feed().runs();
            long inMidRun = kills.stream()
                    .filter(kill -> runs.stream().anyMatch(run -> wasRunning(run, kill)))
                    .count();
            System.out.println(KILLS + " kills, " + inMidRun + " of them in the middle of a run; " + traffic.summary());
            assertThat(inMidRun).as("kills in the middle of a run").isGreaterThan(KILLS / 2);
        }
    }

    private static boolean wasRunning(JsonObject run, Instant time) {
        Predicate<String> hadHappened = key -> run.get(key) instanceof JsonString when
                && Instant.parse(when.getString()).isBefore(time);
        return hadHappened.test("startedAt") && !hadHappened.test("endedAt");
    }

    /** Drops files, waits until a run has some, and then lets a random time pass. */
    private void reachALoad(Traffic traffic) {
        traffic.drop(25);
        Feed.soon()
                .pollInterval(Duration.ofMillis(20))
                .ignoreExceptions()
                .until(() -> waiting(traffic) == 0
                        || traffic.feed().runs("limit=1").stream()
                                .anyMatch(run -> run.getString("status").equals("running")));
        letPass(random.nextInt(random.nextBoolean() ? 400 : 2_500));
    }

    private void duringALoad(Traffic traffic, Runnable fault, Runnable mend) {
        reachALoad(traffic);
        fault.run();
        letPass(3_000);
        mend.run();
        traffic.assertNoPartInTheTable();
    }

    private static void awaitEmptyFolder(Traffic traffic) {
        Feed.soon().atMost(Duration.ofMinutes(4)).until(() -> waiting(traffic) == 0);
    }

    private static long waiting(Traffic traffic) {
        return Server.unchecked(() -> {
            try (Stream<Path> entries = Files.list(traffic.feed().folder())) {
                return entries.filter(Files::isRegularFile).count();
            }
        });
    }

    /** With a limit of one byte, every write to a file fails, as on a full disk. */
    private static void limitFileSize(Server server, String bytes) {
        var prlimit =
                new ProcessBuilder("prlimit", "--pid", "" + server.process().pid(), "--fsize=" + bytes + ":");
        assertThat(Server.unchecked(() -> prlimit.inheritIO().start().waitFor()))
                .isZero();
    }

    /** The moment of a fault is the input of this test, not something that it waits for. */
    private static void letPass(int millis) {
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(millis));
    }
}
