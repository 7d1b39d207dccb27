package io.filebus.bench;

import io.filebus.testing.Database;
import io.filebus.testing.Server;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Gives a store that has loaded one file the past of a busy year, by copying that file's records. */
final class FullStore {
    static final int PROJECTS = 20;
    static final int RUNS = 100_000;
    static final int FILES = 1_000_000;

    /** The copies of each table have the ids after this one. */
    static final long BASE = 10_000_000;

    private static final int STEP = 20_000;
    private static final long YEAR = Duration.ofDays(365).toMillis();

    private final Connection store;
    private final long now = System.currentTimeMillis();

    FullStore(Connection store) {
        this.store = store;
    }

    /** The H2 store of a server that is stopped, with a cache that makes filling it quick. */
    static Database embeddedIn(Server server) {
        String url = "jdbc:h2:file:" + server.home().resolve("store/filebus") + ";CACHE_SIZE=1000000";
        return new Database("h2", url, "filebus", "filebus");
    }

    /** Each run has ten ledger records, and a load and a block for the last. Half of all belong to {@code feed0}. */
    void fill() throws SQLException {
        copy(
                "run",
                RUNS,
                Map.of(
                        "project",
                        project("n"),
                        "status",
                        "case when mod(n, 97) = 0 then 'FAILED' else 'SUCCEEDED' end",
                        "files",
                        "10",
                        "created_at",
                        time("n"),
                        "started_at",
                        time("n"),
                        "ended_at",
                        time("n") + " + 900"));
        copy(
                "file_load",
                RUNS,
                Map.of("project", project("n"), "run_id", BASE + " + n", "file_id", BASE + " + 10 * n"));
        copy("bus_block", RUNS, Map.of("load_id", BASE + " + n"));
        // The watch on incidents would have seen these runs as they came.
        execute("delete from project_state where name = 'watch:runs'");
        execute("insert into project_state select name, 'watch:runs', '{\"seen\":" + (BASE + RUNS)
                + "}' from project_entry");
        fillLedger(FILES);
    }

    void fillLedger(int files) throws SQLException {
        String ofFile = "((n + 9) / 10)";
        copy(
                "ledger_file",
                files,
                Map.of(
                        "project",
                        project(ofFile),
                        "name",
                        "concat('orders-', n, '.csv')",
                        "location",
                        "concat('processed/orders-', n, '.csv')",
                        "size_bytes",
                        "1000 + mod(cast(n as bigint) * 7919, 1000003)",
                        "sha256",
                        "lpad(concat(n, ''), 64, 'a')",
                        "state",
                        "case when mod(n, 20011) = 0 then 'REFUSED' when mod(n, 23) = 0 then 'SKIPPED' else 'LOADED' end",
                        "run_id",
                        BASE + " + " + ofFile,
                        "seen_at",
                        time(ofFile),
                        "updated_at",
                        time(ofFile),
                        "action_at",
                        time(ofFile) + " - 864000000"));
        execute("alter sequence run_ids restart with " + 2 * BASE);
        execute("alter sequence row_ids restart with " + 2 * BASE);
        execute("analyze");
    }

    private static String project(String run) {
        return "concat('feed', mod(%1$s, 2) * mod(%1$s / 2, %2$d))".formatted(run, PROJECTS);
    }

    private String time(String run) {
        return (now - YEAR) + " + cast(" + run + " as bigint) * " + YEAR / RUNS;
    }

    private void copy(String table, int count, Map<String, String> changes) throws SQLException {
        List<String> values = new ArrayList<>();
        long original;
        try (var sql = store.createStatement();
                var first = sql.executeQuery("select * from " + table + " order by id limit 1")) {
            first.next();
            original = first.getLong("id");
            for (int i = 1; i <= first.getMetaData().getColumnCount(); i++) {
                String column = first.getMetaData().getColumnName(i).toLowerCase(Locale.ROOT);
                values.add(column.equals("id") ? BASE + " + n" : changes.getOrDefault(column, "t." + column));
            }
        }
        for (int done = 0; done < count; done += STEP) {
            execute(
                    "insert into %s select %s from %s t, (select cast(x as int) n from generate_series(%d, %d) s(x)) g where t.id = %d"
                            .formatted(table, String.join(", ", values), table, done + 1, done + STEP, original));
        }
    }

    void execute(String statement) throws SQLException {
        try (var sql = store.createStatement()) {
            sql.execute(statement);
        }
    }
}
