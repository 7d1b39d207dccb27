package io.filebus.database;

import static io.filebus.operator.Rig.block;
import static io.filebus.operator.Rig.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.filebus.bus.Block;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Reject;
import io.filebus.operator.Rig;
import io.filebus.project.Project;
import io.filebus.testing.Database;
import io.filebus.testing.Postgres;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresTargetsTest extends TargetsContract {
    @Override
    Database newDatabase() {
        return Postgres.shared().database();
    }

    @Test
    void keepsEveryDigitOfAnyDecimal() throws Exception {
        var random = new Random(1);
        List<BigDecimal> numbers = Stream.generate(
                        () -> new BigDecimal(new BigInteger(random.nextInt(130), random), random.nextInt(50) - 8))
                .map(number -> random.nextBoolean() ? number : number.negate())
                .limit(5000)
                .toList();

        rig.load(
                table(""),
                Block.of(
                        block("n Decimal").columns(),
                        "a.csv",
                        1,
                        numbers.stream().map(List::of).toList()));

        assertThat(db.rows("SELECT n::text FROM t ORDER BY ctid"))
                .isEqualTo(numbers.stream().map(BigDecimal::toPlainString).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", 'mode': 'upsert', 'key': ['u']"})
    void loadsItsOwnTypesByCopyAndByBatch(String mode) throws Exception {
        db.execute(
                "CREATE TYPE mood AS ENUM ('sad', 'ok')",
                "CREATE DOMAIN code AS varchar(2) NOT NULL",
                "CREATE DOMAIN inner_code AS code",
                """
                CREATE TABLE t (u uuid PRIMARY KEY, j json, b jsonb, m mood, c inner_code, r numeric(3, -2),
                    id int GENERATED ALWAYS AS IDENTITY, twice int GENERATED ALWAYS AS (id * 2) STORED)""");
        String id = "0a0b0c0d-0000-4000-8000-00000000000f";

        List<Reject> rejects = rig.load(
                table(mode),
                block(
                        "u String, j String, b String, m String, c String, r Integer",
                        id + "|[1, 2]|{\"é\": 1.50}|ok|PL|1200",
                        "1-1-1-1-1||||PL|",
                        id + "|{|||PL|",
                        id + "|||glad|PL|",
                        id + "||||POL|",
                        id + "|||||",
                        id + "||||PL|1250",
                        id + "||||\0|"));

        assertThat(db.rows("SELECT * FROM t")).containsExactly(id + "|[1, 2]|{\"é\": 1.50}|ok|PL|1200|1|2");
        assertThat(rejects).extracting(Reject::column).containsExactly("u", "j", "m", "c", "c", "r", "c");
    }

    @Test
    void letsTheDatabaseReadAnyOtherType() throws Exception {
        db.execute("CREATE TABLE t (a inet, b int[], c interval)");
        String columns = "a String, b String, c String";

        rig.load(table(""), block(columns, "10.0.0.1|{1,2}|1 day", "||"));
        var refused = catchThrowableOfType(
                RefusedException.class, () -> rig.load(table(""), block(columns, "::1||", "nowhere||")));

        assertThat(db.rows("SELECT * FROM t")).containsExactly("10.0.0.1|{1,2}|1 day", "null|null|null");
        assertThat(refused.reject().line()).isEqualTo(3);
    }

    @Test
    void placesLocalTimesInTheGivenZone() throws Exception {
        db.execute("CREATE TABLE t (at timestamptz)");

        List<Reject> rejects = rig.load(
                table(", 'zone': 'Europe/Warsaw'"), block("at DateTime", "2026-07-01T12:00", "2026-03-29T02:30"));

        assertThat(query("SELECT at FROM t", "")).containsExactly("2026-07-01T10:00:00Z");
        assertThat(rejects).extracting(Reject::line).containsExactly(3L);
    }

    @Test
    void findsARefusedRowFarIntoAStreamOfLoads() throws Exception {
        db.execute("CREATE TABLE \"t, 5\" (id int CHECK (id <> 270000), name text)");
        Project project =
                Rig.of("{'name': 'load', 'type': 'outputTable', 'from': 'in', 'connection': 'db', 'table': 't, 5'}");
        Block[] blocks = LongStream.range(0, 60)
                .mapToObj(at -> Block.of(
                        block("id Integer").columns(),
                        "a.csv",
                        at * 5000 + 2,
                        LongStream.range(at * 5000, at * 5000 + 5000)
                                .mapToObj(List::of)
                                .toList()))
                .toArray(Block[]::new);

        var refused = catchThrowableOfType(RefusedException.class, () -> rig.load(project, blocks));

        assertThat(refused.reject().line()).isEqualTo(270_002);
    }

    @Test
    void loadsValuesLargerThanItsBuffer() throws Exception {
        rig.load(
                table(""),
                block(
                        "a String, b String, id Integer",
                        "é".repeat(300_000) + "|" + "x".repeat(900_000) + "|1",
                        "a|b|2"));

        assertThat(db.rows("SELECT length(a), length(b), id FROM t")).containsExactly("300000|900000|1", "1|1|2");
    }

    @Test
    void checksDeferredConstraintsBeforeAnyCommit() throws Exception {
        db.execute("CREATE TABLE t (id int UNIQUE DEFERRABLE INITIALLY DEFERRED, name text)");
        try (var targets = new Targets(rig, "test")) {
            rig.write(targets, Rig.newLoad(), table(""), block(PAIR, "1|a", "1|b"));

            assertThatThrownBy(targets::flush)
                    .isInstanceOf(RefusedException.class)
                    .hasMessageContaining("(id)=(1)");
        }
    }

    @Test
    void leavesNoTableBehindARefusedFile() throws Exception {
        try (var targets = new Targets(rig, "test")) {
            rig.write(targets, Rig.newLoad(), table(""), block(PAIR, "1|a"));
        }

        assertThat(db.rows("SELECT to_regclass('t')")).containsExactly("null");
    }

    @Test
    void needsNoRightToCreateOnceTheTablesAreThere(@TempDir Path folder) throws Exception {
        rig.load(table(""), block(PAIR, "1|a"));
        String user = db.name() + "_loader";
        db.execute("CREATE USER " + user, "GRANT SELECT, INSERT, UPDATE, DELETE ON filebus_load TO " + user);
        var plain = new Rig(new Database(db.name(), db.url(), user, ""), folder);

        assertThatThrownBy(() -> plain.load(table(""), block(PAIR, "2|b")))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("permission denied");
        db.execute("GRANT INSERT ON t TO " + user);
        plain.load(table(""), block(PAIR, "2|b"));

        assertThat(pairs()).containsExactly("1|a", "2|b");
    }

    @Test
    void blamesNoRowForAServerThatGoesDown(@TempDir Path folder) throws Exception {
        try (var server = Postgres.own()) {
            Database database = server.database();
            var own = new Rig(database, folder);
            try (var targets = new Targets(own, "test")) {
                rig.write(targets, Rig.newLoad(), table(""), block(PAIR, "1|lost"));
                server.stop();
                assertThatThrownBy(targets::flush).isInstanceOf(SQLException.class);
            }
            server.start();
            own.load(table(""), block(PAIR, "1|again"));

            assertThat(database.rows("SELECT name FROM t")).containsExactly("again");
        }
    }

    @Test
    void loadsThroughPartitionsViewsAndTriggers() throws Exception {
        db.execute(
                "CREATE TABLE base (id int, name text NOT NULL) PARTITION BY RANGE (id)",
                "CREATE TABLE low PARTITION OF base FOR VALUES FROM (0) TO (10)",
                "CREATE VIEW t AS SELECT * FROM base",
                "CREATE FUNCTION f() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN IF new.id = 7 THEN RAISE 'unlucky'; END IF;"
                        + " new.name = coalesce(new.name, 'filled'); RETURN new; END $$",
                "CREATE TRIGGER f BEFORE INSERT ON base FOR EACH ROW EXECUTE FUNCTION f()");
        Project direct = Rig.of(
                "{'name': 'load', 'type': 'outputTable', 'from': 'in', 'connection': 'db', 'table': 'Public.BASE'}");

        rig.load(table(""), block(PAIR, "1|view"));
        rig.load(direct, block(PAIR, "2|"));

        assertThat(pairs()).containsExactly("1|view", "2|filled");
        for (String bad : List.of("7|x", "99|x")) {
            assertThatThrownBy(() -> rig.load(direct, block(PAIR, "3|a", bad)))
                    .isInstanceOf(RefusedException.class)
                    .hasMessageStartingWith("Line 3");
        }
    }

    @Test
    void keepsAnyText() throws Exception {
        var random = new Random(1);
        int[] characters = {'a', '\\', '\n', 0x7F, 0x80, 0x7FF, 0x800, 0xFFFD, 0x1F600};
        List<String> texts = IntStream.range(0, 2000)
                .mapToObj(row -> random.ints(row % 50, 0, 1 + row % characters.length)
                        .mapToObj(at -> Character.toString(characters[at]))
                        .collect(Collectors.joining()))
                .toList();

        rig.load(
                table(""),
                Block.of(
                        block("s String").columns(),
                        "a.csv",
                        1,
                        texts.stream().map(List::of).toList()));

        assertThat(db.rows("SELECT s FROM t ORDER BY ctid")).isEqualTo(texts);
        assertThat(rig.load(table(""), block("s String", "half \uD83D"))).hasSize(1);
    }

    @Test
    void endsTheSessionOfAWorkerFrozenInsideACopy() throws Exception {
        db.execute("CREATE TABLE t (id int, name text)");
        Project replace = table(", 'mode': 'replace'");
        try (var frozen = new Targets(rig, "zamrożony")) {
            rig.write(frozen, Rig.newLoad(), replace, block(PAIR, "1|frozen"));

            Targets.evict(rig, "db", "zamrożony");
            rig.load(replace, block(PAIR, "1|heir"));

            assertThatThrownBy(() -> Rig.commit(frozen, 1)).isInstanceOf(SQLException.class);
        }
        assertThat(pairs()).containsExactly("1|heir");
    }

    @Test
    void readsCastsArraysAndOddValuesFromAQuery() throws Exception {
        String ids = "{'name': 'ids', 'type': 'ArrayDouble', 'default': [1.5]}";

        assertThat(query("SELECT 1.5::float8 = ANY(:ids) AS a, $$:x$$ AS b, 0.1::real AS c", ids))
                .containsExactly("true|:x|0.1");
        assertThat(query("SELECT unnest(~{1,NaN}~::numeric[])", "")).containsExactly("1", "bad NaN");
        for (String type : List.of("date", "timestamp", "timestamptz")) {
            assertThat(query("SELECT unnest(~{infinity,-infinity}~::" + type + "[])", ""))
                    .containsExactly("bad infinity", "bad -infinity");
        }
        assertThat(query("SELECT unnest(~{09:30,24:00}~::time[])", "")).containsExactly("09:30:00", "bad 24:00:00");
        assertThat(query("SELECT generate_series(1, 10000)", ""))
                .hasSize(10_000)
                .endsWith("10000");
    }
}
