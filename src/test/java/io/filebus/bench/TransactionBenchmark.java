package io.filebus.bench;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Server;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * Counts the transactions on a PostgreSQL store with 50 watched projects: when idle, and for a lone file.
 *
 * <p>They are counted in the server's log of statements. {@code pg_stat_database} is printed beside that; a session
 * reports to it up to ten seconds late, so it is exact only over a long time.
 */
final class TransactionBenchmark {
    private static final int PROJECTS = 50;
    private static final int FILES = Integer.getInteger("files", 5);
    private static final Duration IDLE = Duration.ofSeconds(Integer.getInteger("seconds", 60));

    /** Long enough for all that follows from a file or a save, such as the review of incidents. */
    private static final Duration PAUSE = Duration.ofSeconds(6);

    private static final Pattern STATEMENT =
            Pattern.compile("(?m)^\\[(\\d+)] LOG: {2}(?:statement|execute [^:]*): (.*)$");

    /** The transactions of some time, each as its statements, and how many {@code pg_stat_database} has counted. */
    private record Period(double seconds, List<List<String>> transactions, long counted) {}

    private final Postgres postgres;
    private final Database observer;
    private final Database store;

    private TransactionBenchmark(Postgres postgres) {
        this.postgres = postgres;
        this.observer = postgres.database();
        this.store = postgres.database();
    }

    /** With {@code listed}, it also prints each kind of transaction with its statements. */
    static void run(boolean listed) throws Exception {
        try (Postgres postgres = Postgres.own();
                Server server = new Server()) {
            new TransactionBenchmark(postgres).measure(server, listed);
        }
    }

    private void measure(Server server, boolean listed) throws Exception {
        observer.execute(
                "alter system set log_line_prefix = '[%p] '",
                "alter system set log_parameter_max_length = 0",
                "alter system set autovacuum = off",
                "alter database " + store.name() + " set log_statement = 'all'",
                "select pg_reload_conf()");
        // The tests' usual options shorten the product's intervals.
        server.withJavaOptions("-Xmx512m", "-XX:TieredStopAtLevel=1")
                .withStore(store)
                .start();
        Database target = postgres.database();
        String connection = server.rest().connect(target);
        List<Feed> feeds = new ArrayList<>();
        for (int i = 0; i < PROJECTS; i++) {
            feeds.add(new Feed(server).watched(Feed.COLUMNS, Feed.table(connection, "stock" + i, "")));
        }
        Feed feed = feeds.getFirst();
        dropAndWait(feed, 0);
        Thread.sleep(PAUSE);

        Period idle = during(() -> Thread.sleep(IDLE));
        Period busy = during(() -> {
            for (int id = 1; id <= FILES; id++) {
                dropAndWait(feed, id);
            }
        });
        if (target.rows("select id from stock0").size() != FILES + 1) {
            throw new IllegalStateException("The table does not have a row of each file.");
        }
        double idleShare = busy.seconds() / idle.seconds();
        System.out.printf(
                "Idle with %d watched projects: %.1f transactions a second (pg_stat_database: %.1f)%n",
                PROJECTS, idle.transactions().size() / idle.seconds(), idle.counted() / idle.seconds());
        System.out.printf(
                "A lone file: %.1f transactions (pg_stat_database: %.1f)%n",
                (busy.transactions().size() - idle.transactions().size() * idleShare) / FILES,
                (busy.counted() - idle.counted() * idleShare) / FILES);
        if (listed) {
            print("Idle, a second", add(new LinkedHashMap<>(), idle, 1 / idle.seconds()), 0);
            print("A lone file", add(add(new LinkedHashMap<>(), busy, 1.0 / FILES), idle, -idleShare / FILES), 0.3);
        }
    }

    /** Watches the folder, since a REST call would cost transactions itself. */
    private static void dropAndWait(Feed feed, int id) throws InterruptedException {
        feed.drop(id + ".csv", "id,qty\n" + id + ",1\n");
        Feed.soon().until(() -> Files.exists(feed.folder().resolve("processed/" + id + ".csv")));
        Thread.sleep(PAUSE);
    }

    private Period during(Race.Timed work) throws Exception {
        int logged = postgres.log().length();
        long counted = counted();
        long start = System.nanoTime();
        work.run();
        double seconds = (System.nanoTime() - start) / 1e9;
        counted = counted() - counted;
        return new Period(seconds, transactions(postgres.log().substring(logged)), counted);
    }

    private long counted() {
        return Long.parseLong(observer.rows("select xact_commit + xact_rollback from pg_stat_database where datname = '"
                        + store.name() + "'")
                .getFirst());
    }

    private static List<List<String>> transactions(String log) {
        List<List<String>> ended = new ArrayList<>();
        Map<String, List<String>> openBySession = new HashMap<>();
        for (Matcher line = STATEMENT.matcher(log); line.find(); ) {
            String session = line.group(1);
            String sql = line.group(2);
            if (sql.startsWith("BEGIN")) {
                openBySession.put(session, new ArrayList<>());
            } else if (sql.equals("COMMIT") || sql.equals("ROLLBACK")) {
                ended.add(openBySession.getOrDefault(session, List.of()));
                openBySession.remove(session);
            } else if (openBySession.containsKey(session)) {
                openBySession.get(session).add(shorten(sql));
            } else {
                ended.add(List.of(shorten(sql)));
            }
        }
        return ended;
    }

    private static String shorten(String sql) {
        return StringUtils.abbreviate(
                sql.replaceFirst("^SELECT .*? FROM ", "SELECT FROM ")
                        .replaceFirst(" SET .*? WHERE ", " WHERE ")
                        .replaceFirst("^(INSERT INTO \\w+).*", "$1"),
                130);
    }

    private static Map<List<String>, Double> add(Map<List<String>, Double> counts, Period period, double weight) {
        period.transactions().forEach(statements -> counts.merge(statements, weight, Double::sum));
        return counts;
    }

    private static void print(String title, Map<List<String>, Double> counts, double least) {
        System.out.printf("%n%s:%n", title);
        counts.entrySet().stream()
                .filter(kind -> kind.getValue() > least)
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .forEach(kind -> System.out.printf(
                        "%7.2f  %s%n",
                        kind.getValue(), String.join(System.lineSeparator() + " ".repeat(9), kind.getKey())));
    }
}
