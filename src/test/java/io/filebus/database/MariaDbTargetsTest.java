package io.filebus.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.filebus.bus.RefusedException;
import io.filebus.operator.Rig;
import io.filebus.testing.Database;
import io.filebus.testing.MariaDb;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MariaDbTargetsTest extends TargetsContract {
    @Override
    Database newDatabase() {
        Database database = MariaDb.shared().database();
        database.execute("ALTER DATABASE CHARACTER SET utf8mb4");
        return database;
    }

    @Test
    void refusesATableThatCannotRollBack() {
        db.execute("CREATE TABLE t (id INTEGER) ENGINE = MyISAM");

        assertThatThrownBy(() -> rig.load(Rig.table(""), Rig.block("id Integer", "1")))
                .isInstanceOf(SQLException.class)
                .hasMessageContaining("InnoDB");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            ENUM('aa', 'b');                    b;          c
            INT UNSIGNED;                       4294967295; -1
            TINYINT UNSIGNED;                   255;        256
            VARCHAR(5) CHARACTER SET latin1;    é;          ż
            """)
    void replacesNoValue(String type, String good, String bad) {
        db.execute("CREATE TABLE t (v " + type + ")");

        var refused = catchThrowableOfType(
                RefusedException.class, () -> rig.load(Rig.table(""), Rig.block("v String", good, bad)));

        assertThat(refused.reject().line()).isEqualTo(3);
    }

    @Test
    void endsTheSessionOfAFrozenWorker() throws Exception {
        db.execute("CREATE TABLE t (id INTEGER PRIMARY KEY, name VARCHAR(9))");
        try (var frozen = new Targets(rig, "frozen")) {
            rig.write(frozen, Rig.newLoad(), Rig.table(""), Rig.block(PAIR, "1|frozen"));

            Targets.evict(rig, "db", "frozen");
            rig.load(Rig.table(""), Rig.block(PAIR, "1|heir"));

            assertThatThrownBy(() -> Rig.commit(frozen, 1)).isInstanceOf(SQLException.class);
        }
        assertThat(pairs()).containsExactly("1|heir");
    }

    @Test
    void aTimeBeyondADayIsABadRowOfAQuery() throws Exception {
        assertThat(query(
                        "SELECT TIME ~09:30:00~ UNION ALL SELECT TIME ~36:30:00~ UNION ALL SELECT TIME ~-01:00:00~",
                        ""))
                .containsExactly("09:30:00", "bad 36:30:00", "bad -01:00:00");
    }
}
