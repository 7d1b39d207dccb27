package io.filebus.database;

import static io.filebus.operator.Rig.block;
import static io.filebus.operator.Rig.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import io.filebus.bus.Block;
import io.filebus.bus.Portion;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Reject;
import io.filebus.operator.Graph;
import io.filebus.operator.InputRows;
import io.filebus.operator.Inputs;
import io.filebus.operator.Rig;
import io.filebus.project.OutputTable;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.testing.Database;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What must hold on every database. */
abstract class TargetsContract {
    static final String PAIR = "id Integer, name String";
    static final String ORDERS = """
            {'name': 'once', 'type': 'distinct', 'from': 'in', 'columns': ['id']},
            {'name': 'head', 'type': 'outputTable', 'from': 'once', 'connection': 'db', 'table': 'head', 'mode': 'replace'},
            {'name': 'line', 'type': 'outputTable', 'from': 'in', 'connection': 'db', 'table': 'line', 'mode': 'replace'}""";

    Database db;
    Rig rig;

    abstract Database newDatabase();

    private final TimeZone usualZone = TimeZone.getDefault();

    @AfterEach
    void restoreZone() {
        TimeZone.setDefault(usualZone);
    }

    /** Drivers go by the default zone unless they are kept from it, and this one has no 02:30 on 2026-03-29. */
    @BeforeEach
    void open(@TempDir Path folder) {
        TimeZone.setDefault(TimeZone.getTimeZone("Europe/Warsaw"));
        db = newDatabase();
        rig = new Rig(db, folder);
    }

    List<String> pairs() {
        return db.rows("SELECT id, name FROM t ORDER BY id");
    }

    List<String> query(String sql, String parameters) throws Exception {
        Project project = Rig.project("{'parameters': [" + parameters
                + "], 'operators': [{'name': 'q', 'type': 'inputSql'," + " 'connection': 'db', 'sql': '" + sql
                + "'}, {'name': 'out', 'type': 'outputBus', 'from': 'q'}]}");
        List<String> rows = new ArrayList<>();
        try (InputRows input =
                Inputs.open(Graph.of(project).flows().getFirst().input(), Parameters.bind(project, Map.of()), rig)) {
            for (Portion portion = input.next(); portion != null; portion = input.next()) {
                rows.addAll(Rig.rows(portion.block()));
                portion.rejects().forEach(reject -> rows.add("bad " + reject.raw()));
            }
        }
        return rows;
    }

    @Test
    void createsATableThatGivesBackEveryType() throws Exception {
        String row =
                "-9223372036854775808|Zoë 😀|0.1|true|1582-10-10|23:59:59.999999|2026-03-29T02:30:00.000001|AAEC/w==";
        String columns = "i Integer, s String, f Double, b Boolean, d Date, t Time, m DateTime, x Blob";

        assertThat(rig.load(
                        table(""),
                        block(
                                columns + ", n Decimal, z Instant",
                                row + "|-12345678901234567890.125|2026-01-02T03:04:05Z",
                                "|||||||||")))
                .isEmpty();

        assertThat(query("SELECT i, s, f, b, d, t, m, x FROM t", "")).containsExactlyInAnyOrder(row, "|||||||");
        assertThat(new BigDecimal(query("SELECT n FROM t WHERE i < 0", "").getFirst()))
                .isEqualByComparingTo("-12345678901234567890.125");
        assertThat(query("SELECT z FROM t WHERE i < 0", "").getFirst()).startsWith("2026-01-02T03:04:05");
    }

    @Test
    void matchesColumnsByNameAndLeavesTheOthersToTheirDefaults() throws Exception {
        db.execute(
                "CREATE TABLE t (site VARCHAR(5) DEFAULT 'WAW' NOT NULL, order_date DATE, name VARCHAR(9), id SMALLINT)");

        rig.load(table(""), block("ID String, Name Integer, Order date DateTime", "7|42|2026-01-02T00:00:00"));

        assertThat(db.rows("SELECT * FROM t")).containsExactly("WAW|2026-01-02|42|7");
    }

    @Test
    void quotesEveryName() throws Exception {
        Project project =
                Rig.of("{'name': 'load', 'type': 'outputTable', 'from': 'in', 'connection': 'db', 'table': 'a`b; --'}");
        Block block = block("select Integer, x\"y`z String", "1|'); DROP TABLE t; --");

        rig.load(project, block);
        rig.load(project, block);

        String quote = db.url().contains("mariadb") ? "`a``b; --`" : "\"a`b; --\"";
        assertThat(db.rows("SELECT * FROM " + quote))
                .hasSize(2)
                .allMatch(row -> row.startsWith("1|'); DROP TABLE t; --|"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            SMALLINT;         Integer;  32767;                  32768
            INTEGER;          Decimal;  -2147483648.00;         2.5
            DECIMAL(5,2);     Decimal;  999.990;                1.005
            DECIMAL(5,2);     Decimal;  -999.99;                1000
            DECIMAL(5,2);     Double;   0.1;                    0.125
            DECIMAL(5,2);     String;   12.5;                   twelve
            BIGINT;           String;   +5;                     +48601234567
            INTEGER;          String;   007;                    12E3
            FLOAT4;           Double;   0.1;                    0.123456789
            DOUBLE PRECISION; Integer;  9007199254740992;       9007199254740993
            VARCHAR(4);       String;   żółw;                   żółwi
            VARCHAR(3);       String;   abc;                    'abc '
            CHAR(3);          Integer;  123;                    1234
            DATE;             DateTime; 2026-01-01T00:00;       2026-01-01T00:00:01
            TIME(0);          Time;     10:00:01;               10:00:01.5
            TIMESTAMP(3);     DateTime; 2026-01-01T00:00:00.001; 2026-01-01T00:00:00.0011
            BOOLEAN;          Integer;  1;                      2
            INTEGER NOT NULL; Integer;  1;                      ''
            """)
    void rejectsWhatAColumnWouldChange(String sqlType, String busType, String good, String bad) throws Exception {
        db.execute("CREATE TABLE t (v " + sqlType + ")");

        List<Reject> rejects = rig.load(table(""), block("v " + busType, good, bad));

        assertThat(rejects).extracting(Reject::line, Reject::column).containsExactly(tuple(3L, "v"));
        assertThat(db.rows("SELECT v FROM t")).hasSize(1);
    }

    @Test
    void namesTheLineOfARowThatTheDatabaseRefuses() {
        db.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, name VARCHAR(9))");
        Block later = Block.of(
                block(PAIR).columns(),
                "b.csv",
                70,
                block(PAIR, "3|c", "4|d", "1|e", "5|f").rows());

        var refused = catchThrowableOfType(
                RefusedException.class, () -> rig.load(table(""), block(PAIR, "1|a", "2|b"), later));

        assertThat(refused.reject()).extracting(Reject::file, Reject::line).containsExactly("b.csv", 72L);
        assertThat(pairs()).isEmpty();
    }

    @Test
    void namesTheLineThatBreaksAForeignKey() {
        db.execute(
                "CREATE TABLE p (id INTEGER PRIMARY KEY)",
                "INSERT INTO p VALUES (1)",
                "CREATE TABLE t (id INTEGER, name VARCHAR(9), FOREIGN KEY (id) REFERENCES p (id))");

        var refused = catchThrowableOfType(
                RefusedException.class, () -> rig.load(table(""), block(PAIR, "1|a", "1|b", "9|c", "1|d")));

        assertThat(refused.reject().line()).isEqualTo(4);
        assertThat(pairs()).isEmpty();
    }

    @Test
    void blamesTheTableAndNotTheFileForAMissingColumn() {
        db.execute("CREATE TABLE t (id INTEGER)");

        assertThatThrownBy(() -> rig.load(table(""), block(PAIR, "1|a")))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("has no column name");
    }

    @Test
    void createsNoTableWhenToldNotTo() {
        assertThatThrownBy(() -> rig.load(table(", 'create': false"), block(PAIR, "1|a")))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("no table t");
    }

    @Test
    void commitsNothingByCreatingATableInTheMiddleOfAGroup() throws Exception {
        db.execute("CREATE TABLE t (id INTEGER, name VARCHAR(9))");
        try (var targets = new Targets(rig, "test")) {
            rig.write(targets, Rig.newLoad(), table(""), block(PAIR, "1|a"));
            rig.write(targets, Rig.newLoad(), Rig.of(ORDERS), block(PAIR, "1|a"));
        }

        assertThat(pairs()).isEmpty();
    }

    @Test
    void replacesHeadersAndLinesTogether() throws Exception {
        db.execute(
                "CREATE TABLE head (id INTEGER PRIMARY KEY)",
                "CREATE TABLE line (id INTEGER, name VARCHAR(9), FOREIGN KEY (id) REFERENCES head (id))");
        rig.load(Rig.of(ORDERS), block(PAIR, "1|old"));

        rig.load(Rig.of(ORDERS), block(PAIR, "2|a", "2|b"), block(PAIR, "2|c", "3|d"));

        assertThat(db.rows("SELECT id FROM head ORDER BY id")).containsExactly("2", "3");
        assertThat(db.rows("SELECT name FROM line ORDER BY name")).containsExactly("a", "b", "c", "d");
    }

    @Test
    void replacesWithNothingOnlyWhenAllowed() throws Exception {
        rig.load(table(""), block(PAIR, "1|a"));

        assertThatThrownBy(() -> rig.load(table(", 'mode': 'replace'"), block(PAIR)))
                .isInstanceOf(RefusedException.class)
                .hasMessageContaining("allowEmpty");
        assertThat(pairs()).containsExactly("1|a");

        rig.load(table(", 'mode': 'replace', 'allowEmpty': true"), block(PAIR));
        assertThat(pairs()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"upsert, 1|new 2|b 3|last", "skipDuplicates, 1|a 2|b 3|first"})
    void matchesRowsByKey(String mode, String expected) throws Exception {
        Project project = table(", 'key': ['id'], 'mode': '" + mode + "'");
        rig.load(project, block(PAIR, "1|a", "2|b"));

        List<Reject> rejects = rig.load(project, block(PAIR, "3|first", "1|new", "3|last", "|no key"));

        assertThat(String.join(" ", pairs())).isEqualTo(expected);
        assertThat(rejects).extracting(Reject::line).containsExactly(5L);
    }

    @ParameterizedTest
    @CsvSource({"upsert, 800, 999", "skipDuplicates, 0, 199"})
    void matchesLargeBlocksByKey(String mode, int least, int most) throws Exception {
        db.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, n INTEGER CHECK (n >= 0))");
        Project project = table(", 'key': ['id'], 'mode': '" + mode + "'");
        String[] rows =
                IntStream.range(0, 1000).mapToObj(n -> n % 200 + "|" + n).toArray(String[]::new);
        Block all = block("id Integer, n Integer", rows);

        rig.load(project, all.slice(0, 500), all.slice(500, 1000));
        rows[700] = "5000|-1";
        var refused = catchThrowableOfType(
                RefusedException.class, () -> rig.load(project, block("id Integer, n Integer", rows)));

        assertThat(db.rows("SELECT COUNT(*), MIN(n), MAX(n) FROM t")).containsExactly("200|" + least + "|" + most);
        assertThat(refused.reject().line()).isEqualTo(702);
    }

    @Test
    void doesNotUpsertOverARowThatClashesOnAnotherKey() throws Exception {
        db.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, name VARCHAR(9) UNIQUE)", "INSERT INTO t VALUES (1, 'a')");

        assertThatThrownBy(() -> rig.load(table(", 'key': ['id'], 'mode': 'upsert'"), block(PAIR, "2|a")))
                .isInstanceOf(RefusedException.class);
        assertThat(pairs()).containsExactly("1|a");
    }

    @Test
    void commitsALoadOnce() throws Exception {
        LoadId load = Rig.newLoad();
        LoadId forgotten = Rig.newLoad();
        try (var targets = new Targets(rig, "first")) {
            rig.write(targets, forgotten, table(""), block(PAIR));
            rig.write(targets, load, table(""), block(PAIR, "1|a"));
            Rig.commit(targets, 1, load);
        }

        try (var targets = new Targets(rig, "second")) {
            rig.write(targets, load, table(""), block(PAIR, "1|a"));
            assertThatThrownBy(() -> Rig.commit(targets, 2, load)).isInstanceOf(FencedException.class);
        }

        assertThat(Targets.fence(rig, "db", "first", List.of(load, forgotten), 3))
                .containsExactly(load.id());
        assertThat(pairs()).containsExactly("1|a");
    }

    @Test
    void letsOnlyTheHighestEpochCommit() throws Exception {
        db.execute("CREATE TABLE t (id INTEGER, name VARCHAR(9))");
        LoadId load = Rig.newLoad();
        try (var frozen = new Targets(rig, "frozen")) {
            rig.write(frozen, load, table(""), block(PAIR, "1|frozen"));
            assertThat(Targets.fence(rig, "db", "unknown", List.of(load), 2)).isEmpty();
            assertThatThrownBy(() -> Rig.commit(frozen, 1, load)).isInstanceOf(FencedException.class);
        }
        try (var heir = new Targets(rig, "heir")) {
            rig.write(heir, load, table(""), block(PAIR, "1|heir"));
            Rig.commit(heir, 2, load);
        }

        assertThat(pairs()).containsExactly("1|heir");
    }

    @Test
    void knowsOnWhichOfItsConnectionsALoadCommitted() throws Exception {
        db.execute("CREATE TABLE t (id INTEGER, name VARCHAR(9))");
        Project project = Rig.of("""
                {'name': 'a', 'type': 'outputTable', 'from': 'in', 'connection': 'one', 'table': 't'},
                {'name': 'b', 'type': 'outputTable', 'from': 'in', 'connection': 'two', 'table': 't'}""");
        LoadId load = Rig.newLoad();
        try (var killed = new Targets(rig, "killed")) {
            rig.write(killed, load, project, block(PAIR, "1|a"));
            killed.commit("one", List.of(load), 1);
        }
        assertThat(Targets.fence(rig, "one", "killed", List.of(load), 2)).containsExactly(load.id());
        assertThat(Targets.fence(rig, "two", "killed", List.of(load), 2)).isEmpty();
        assertThat(pairs()).containsExactly("1|a");
    }

    @Test
    void supersedesALoadInOneCommit() throws Exception {
        Project project = table("");
        OutputTable output = project.operatorsOf(OutputTable.class).getFirst();
        Parameters none = Parameters.bind(project, Map.of());
        LoadId wrong = Rig.newLoad();
        try (var targets = new Targets(rig, "test")) {
            rig.write(targets, wrong, project, block(PAIR, "1|wrong"));
            rig.write(targets, Rig.newLoad(), project, block(PAIR, "2|other"));
            Rig.commit(targets, 1, wrong);
        }
        try (var targets = new Targets(rig, "test")) {
            rig.write(targets, Rig.newLoad(), project, block(PAIR, "1|right"));
            TargetTable table = targets.table(output, none);
            assertThat(table.databaseHas(wrong.id())).isTrue();
            assertThat(table.databaseHas("orders", "a.csv", Instant.now().minusSeconds(600), Instant.now()))
                    .isTrue();
            assertThat(table.databaseHas(
                            "orders", "a.csv", Instant.EPOCH, Instant.now().minusSeconds(600)))
                    .isFalse();
            assertThat(table.rowsOf(List.of(wrong.id()))).isEqualTo(Map.of(wrong.id(), 1L));
            assertThat(table.delete(List.of(wrong.id()))).isEqualTo(1);
            assertThat(pairs()).containsExactly("1|wrong", "2|other");
            Rig.commit(targets, 1);
        }

        assertThat(pairs()).containsExactly("1|right", "2|other");
    }

    @Test
    void saysWhichKeysItHasAndWhoseTheirRowsAre() throws Exception {
        Project project = table(", 'mode': 'upsert', 'key': ['id', 'name']");
        LoadId load = Rig.newLoad();
        try (var targets = new Targets(rig, "test")) {
            rig.write(targets, load, project, block(PAIR, "7|a", "250|a"));
            Rig.commit(targets, 1, load);
        }
        Block asked =
                block(PAIR, IntStream.range(0, 300).mapToObj(id -> id + "|a").toArray(String[]::new));
        for (Optional<String> owner : List.of(Optional.of(load.id().toString()), Optional.<String>empty())) {
            try (var targets = new Targets(rig, "test")) {
                TargetTable table = targets.table(
                        project.operatorsOf(OutputTable.class).getFirst(), Parameters.bind(project, Map.of()));
                Mapping mapping = table.map(asked.columns());
                assertThat(table.present(mapping, mapping.fit(asked, (row, column, reason) -> {})))
                        .isEqualTo(Map.of(7, owner, 250, owner));
            }
            if (owner.isPresent()) {
                db.execute("ALTER TABLE t DROP COLUMN filebus_load_id");
            }
        }
    }

    @Test
    void comparesTimesWhateverTheDefaultZoneIs() throws Exception {
        rig.load(
                table(", 'mode': 'upsert', 'key': ['id']"),
                block("id Integer, m DateTime, z Instant", "1|2026-03-29T02:30|2026-03-29T02:30:00Z"));
        String last = "{'name': 'last', 'type': 'DateTime', 'default': '2026-03-29T02:30'}";

        assertThat(query("SELECT m FROM t WHERE m = :last AND z = :last", last)).containsExactly("2026-03-29T02:30:00");
    }

    @Test
    void bindsParametersInAQuery() throws Exception {
        rig.load(table(""), block(PAIR, "1|a", "2|:name", "3|x' OR '1'='1"));
        String parameters = """
                {'name': 'name', 'type': 'String', 'default': 'x~ OR ~1~=~1'}, {'name': 'unset', 'type': 'Integer'},
                {'name': 'ids', 'type': 'ArrayInteger', 'default': [1, 3]}, {'name': 'none', 'type': 'ArrayString'}""";

        assertThat(query("SELECT id FROM t WHERE name = :name /* :no */", parameters))
                .containsExactly("3");
        assertThat(query("SELECT id FROM t WHERE name = ~:name~ AND :unset IS NULL", parameters))
                .containsExactly("2");
        assertThat(query("SELECT id FROM t WHERE id in ( :ids ) ORDER BY id", parameters))
                .containsExactly("1", "3");
        assertThat(query("SELECT id FROM t WHERE id NOT IN (:ids) AND name NOT IN (:none)", parameters))
                .containsExactly("2");
        assertThat(query("SELECT id FROM t WHERE name IN (:none)", parameters)).isEmpty();
    }

    @Test
    void findsTheRowsOfOtherLoadsThatReferToALoad() throws Exception {
        rig.load(table(", 'mode': 'skipDuplicates', 'key': ['id']"), block("id Integer", "1"));
        UUID own = UUID.fromString(db.rows("SELECT filebus_load_id FROM t").getFirst());
        UUID other = UUID.randomUUID();
        db.execute(
                "CREATE TABLE parts AS SELECT * FROM t",
                "ALTER TABLE parts ADD FOREIGN KEY (id) REFERENCES t (id) ON DELETE CASCADE",
                "INSERT INTO parts VALUES (1, '" + other + "')");

        try (var targets = new Targets(rig, "test")) {
            TargetTable table =
                    targets.table(table("").operatorsOf(OutputTable.class).getFirst(), Parameters.unset(table("")));
            assertThat(table.referrer(List.of(own)).orElseThrow()).isEqualToIgnoringCase("parts");
            assertThat(table.referrer(List.of(own, other))).isEmpty();
            assertThat(table.referrer(List.of(other))).isEmpty();
        }
    }
}
