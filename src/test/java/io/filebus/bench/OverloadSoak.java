package io.filebus.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Server;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * One node in 384 MB, with writers that pause, huge cells and a target that freezes, and a healthy feed beside them. It
 * fails unless every table ends with exactly what was sent, and prints how late the healthy feed was.
 */
final class OverloadSoak {
    private static final String COLUMNS = "'columns':[{'name':'id','type':'Integer'},{'name':'note','type':'String'}]";
    private static final String AT_ONCE = "'settleSeconds':0";
    private static final String BY_DEFAULT = "'settleSeconds':5";
    private static final int HUGE_CELL = 8_000_000;

    /** A feed, and what its table must end with. */
    private static final class Sender {
        final Feed feed;
        final Database target;
        final Random random = new Random(1);
        long rows;
        long checksum;
        int files;

        Sender(Server server, Database target, String settings) {
            this.feed = new Feed(server);
            this.target = target;
            target.execute("create table " + feed.name() + " (id bigint, note text, filebus_load_id uuid)");
            feed.watched(COLUMNS + "," + settings, Feed.table(server.rest().connect(target), feed.name(), ""));
        }

        String nextName() {
            return "f" + ++files + ".csv";
        }

        byte[] nextContent(int count, int noteLength) {
            var text = new StringBuilder("id,note\n");
            for (int row = 0; row < count; row++) {
                String part = "n"
                        + Long.toHexString(random.nextLong() | Long.MIN_VALUE).substring(1);
                String line = ++rows + "," + part.repeat(noteLength / part.length());
                checksum += Long.parseLong(DigestUtils.md5Hex(line).substring(0, 8), 16);
                text.append(line).append('\n');
            }
            return text.toString().getBytes(UTF_8);
        }

        String drop(int count, int noteLength) {
            String name = nextName();
            feed.drop(name, nextContent(count, noteLength), Instant.now());
            return name;
        }

        void check() {
            assertThat(target.rows(
                            "select count(*), count(distinct id), sum(('x' || lpad(left(md5(id || ',' || note), 8), 16, '0'))"
                                    + "::bit(64)::bigint) from " + feed.name()))
                    .as(feed.name())
                    .containsExactly(rows + "|" + rows + "|" + checksum);
        }
    }

    private interface Round {
        void run() throws Exception;
    }

    private final Map<String, List<Sender>> senders = new TreeMap<>();
    private final List<Callable<Void>> work = new ArrayList<>();
    private final List<Long> lateMillis = new CopyOnWriteArrayList<>();
    private final Server server;
    private Instant end;
    private int freezes;

    private OverloadSoak(Server server) {
        this.server = server;
    }

    static void run(int minutes) throws Exception {
        try (Postgres steady = Postgres.own();
                Postgres freezing = Postgres.own().withTls();
                var server = new Server().withJavaOptions("-Xmx384m").start()) {
            var soak = new OverloadSoak(server);
            soak.addHealthy(steady.database());
            soak.addSlowWriters(steady.database());
            soak.addHugeCells(steady.database());
            soak.addFreezing(freezing);
            soak.runFor(Duration.ofMinutes(minutes));
        }
    }

    private Sender sender(String kind, Database target, String settings) {
        var sender = new Sender(server, target, settings);
        senders.computeIfAbsent(kind, none -> new ArrayList<>()).add(sender);
        return sender;
    }

    private void repeat(int restSeconds, Round round) {
        work.add(() -> {
            while (Instant.now().isBefore(end)) {
                round.run();
                Thread.sleep(Duration.ofSeconds(restSeconds));
            }
            return null;
        });
    }

    private void addHealthy(Database target) {
        Sender sender = sender("healthy", target, AT_ONCE);
        repeat(1, () -> {
            try (var connection = target.connect();
                    var query = connection.prepareStatement("select 1 from " + sender.feed.name() + " where id = ?")) {
                sender.drop(10, 16);
                long dropped = System.nanoTime();
                query.setLong(1, sender.rows);
                await().atMost(Duration.ofMinutes(5))
                        .pollInterval(Duration.ofMillis(50))
                        .until(() -> query.executeQuery().next());
                lateMillis.add((System.nanoTime() - dropped) / 1_000_000);
            }
        });
    }

    /** Each keeps its file open for twice the settle time: within a line, at a line end, or with zeros still to fill. */
    private void addSlowWriters(Database target) {
        for (String pause : List.of("within a line", "at a line end", "before zeros")) {
            Sender sender = sender("pauses " + pause, target, BY_DEFAULT);
            repeat(5, () -> {
                byte[] content = sender.nextContent(1000, 16);
                int lineEnd = new String(content, UTF_8).indexOf('\n', content.length / 2) + 1;
                int first = pause.equals("at a line end") ? lineEnd : lineEnd - 4;
                try (var file = new RandomAccessFile(
                        sender.feed.folder().resolve(sender.nextName()).toFile(), "rw")) {
                    file.setLength(pause.equals("before zeros") ? content.length : 0);
                    file.write(content, 0, first);
                    Thread.sleep(Duration.ofSeconds(10));
                    file.write(content, first, content.length - first);
                }
            });
        }
    }

    private void addHugeCells(Database target) {
        for (int i = 0; i < 6; i++) {
            Sender sender = sender("huge cells", target, AT_ONCE);
            repeat(90, () -> {
                var archived = sender.feed.folder().resolve("processed").resolve(sender.drop(12, HUGE_CELL));
                await().atMost(Duration.ofMinutes(10)).until(() -> Files.exists(archived));
                Files.delete(archived);
            });
        }
    }

    private void addFreezing(Postgres postgres) {
        Database target = postgres.database();
        for (int i = 0; i < 8; i++) {
            Sender sender = sender("frozen target", target, AT_ONCE);
            int rows = i == 0 ? 100_000 : 100;
            repeat(i == 0 ? 20 : 3, () -> sender.drop(rows, 16));
        }
        var random = new Random(1);
        repeat(0, () -> {
            Thread.sleep(Duration.ofMillis(60_000 + random.nextInt(30_000)));
            postgres.signal("STOP");
            try {
                freezes++;
                Thread.sleep(Duration.ofSeconds(10 + random.nextInt(80)));
            } finally {
                postgres.signal("CONT");
            }
        });
    }

    private void runFor(Duration time) throws Exception {
        end = Instant.now().plus(time);
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Future<Void> done : threads.invokeAll(work)) {
                done.get();
            }
        } finally {
            report();
        }
        senders.values().stream()
                .flatMap(List::stream)
                .forEach(sender -> await().atMost(Duration.ofMinutes(7))
                        .pollInterval(Duration.ofSeconds(2))
                        .pollDelay(Duration.ZERO)
                        .untilAsserted(sender::check));
        assertThat(server.process().isAlive()).isTrue();
        assertThat(server.log()).doesNotContain("OutOfMemoryError");
        System.out.println("Every table has exactly the rows that were sent.");
    }

    private void report() {
        senders.forEach((kind, some) -> System.out.printf(
                Locale.ROOT,
                "%-22s %d feeds %,7d files %,11d rows%n",
                kind,
                some.size(),
                some.stream().mapToInt(sender -> sender.files).sum(),
                some.stream().mapToLong(sender -> sender.rows).sum()));
        List<Long> late = lateMillis.stream().sorted().toList();
        System.out.printf(
                "%d freezes. From the healthy feed's drop to its rows: median %d ms, 99%% %d ms, longest %d ms%n",
                freezes, late.get(late.size() / 2), late.get(late.size() * 99 / 100), late.getLast());
        System.out.println("Incidents: "
                + server.rest().get("/incidents?limit=10000").array().stream()
                        .collect(Collectors.groupingBy(
                                incident -> incident.getString("kind"), TreeMap::new, Collectors.counting())));
    }
}
