package io.filebus.bench;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Server;
import io.filebus.testing.Session;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Keeps 50 projects under a light, steady load with retention on, and prints a line of the server's resources each
 * minute. The store is the embedded one unless another is given; then the last two minutes are idle, to count what an
 * idle node asks of it.
 */
final class Soak {
    private static final int PROJECTS = 50;
    private static final int ROWS = 200;
    private static final Duration BETWEEN_FILES = Duration.ofSeconds(1);

    private Soak() {}

    static void run(int minutes, Database store) throws Exception {
        try (var server = new Server()) {
            (store == null ? server : server.withStore(store)).start();
            List<Feed> feeds = Stream.generate(() -> watched(new Feed(server)))
                    .limit(PROJECTS)
                    .toList();
            System.out.println(
                    "minute  files  loaded  heap MB  threads  open files  connections  store MB  transactions/s  CPU s");
            int files = 0;
            Instant next = Instant.now();
            for (int minute = 1; minute <= minutes; minute++) {
                long before = transactions(store);
                Instant start = Instant.now();
                for (Instant end = next.plusSeconds(60); next.isBefore(end); next = next.plus(BETWEEN_FILES)) {
                    if (store == null || minute <= minutes - 2) {
                        feeds.get(files % PROJECTS).drop(files + ".csv", content(files++));
                    }
                    Thread.sleep(Math.max(
                            0,
                            Duration.between(Instant.now(), next.plus(BETWEEN_FILES))
                                    .toMillis()));
                }
                double rate = (transactions(store) - before)
                        * 1000.0
                        / Duration.between(start, Instant.now()).toMillis();
                System.out.printf(Locale.ROOT, "%6d %6d %s%n", minute, files, sample(server, store, rate));
            }
            server.log()
                    .lines()
                    .filter(line -> line.contains(" WARNING ") || line.contains(" SEVERE "))
                    .limit(20)
                    .forEach(System.out::println);
        }
    }

    private static Feed watched(Feed feed) {
        return feed.save(
                "{'enabled':true,'retention':{'rowDays':0.001,'rejectDays':0.001,'runDays':0.001},'operators':["
                        + feed.input(Feed.COLUMNS + ",'maxRejects':1") + "," + Feed.BUS
                        + "],'triggers':[{'type':'file'}]}");
    }

    private static String content(int file) {
        var random = new Random(file);
        return IntStream.range(0, ROWS)
                .mapToObj(row -> row + "," + random.nextInt() + "\n")
                .collect(Collectors.joining("", "id,qty\n", "0,bad\n"));
    }

    private static String sample(Server server, Database store, double rate) throws Exception {
        String histogram = jcmd(server, "GC.class_histogram");
        String metrics = Session.withToken(server).get("/metrics").body();
        return String.format(
                Locale.ROOT,
                "%7.0f %8.1f %8.0f %11.0f %12.0f %9.1f %15.0f %6.0f",
                sum(metrics, "filebus_files\\{.*\"loaded\"} (\\S+)"),
                sum(histogram, "Total +\\d+ +(\\d+)") / 1e6,
                sum(metrics, "\njvm_threads_current (\\S+)"),
                sum(metrics, "\nprocess_open_fds (\\S+)"),
                sum(histogram, "(\\d+) +\\d+ +com.sun.gjc.spi.ManagedConnectionImpl\\b(?!\\$)"),
                (store == null
                                ? Files.size(server.home().resolve("store/filebus.mv.db"))
                                : number(store, "select pg_database_size(current_database())"))
                        / 1e6,
                rate,
                sum(metrics, "\nprocess_cpu_seconds_total (\\S+)"));
    }

    /** A histogram counts what is left after a full collection. */
    private static String jcmd(Server server, String command) throws IOException {
        String program = Path.of(Server.JAVA).resolveSibling("jcmd").toString();
        Process process = new ProcessBuilder(program, "" + server.process().pid(), command).start();
        return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }

    private static long transactions(Database store) {
        return store == null
                ? 0
                : number(
                        store,
                        "select xact_commit + xact_rollback from pg_stat_database where datname = current_database()");
    }

    private static long number(Database store, String query) {
        return Long.parseLong(store.rows(query).getFirst());
    }

    private static double sum(String text, String pattern) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .mapToDouble(found -> Double.parseDouble(found.group(1)))
                .sum();
    }
}
