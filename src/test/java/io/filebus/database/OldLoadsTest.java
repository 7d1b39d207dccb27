package io.filebus.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.testing.Database;
import io.filebus.testing.MariaDb;
import io.filebus.testing.Postgres;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OldLoadsTest {
    private static final String NAMES = "SELECT file_name FROM filebus_load WHERE epoch > 0";

    private final Instant later = Instant.now().plus(Duration.ofDays(1));

    private static LoadId load(String project, String file) {
        return new LoadId(UUID.randomUUID(), project, file);
    }

    private static void commit(Database db, String connection, LoadId... loads) throws SQLException {
        try (Sql sql = Sql.open(name -> db.connect(), connection)) {
            var table = new LoadTable(sql, connection);
            table.ensure();
            table.record(List.of(loads), 1);
        }
    }

    private static boolean mayHave(Database db, String project, Instant since) throws SQLException {
        try (Sql sql = Sql.open(name -> db.connect(), "db")) {
            return new LoadTable(sql, "db").committedBetween(project, "unknown.csv", since, since.plusSeconds(60));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"h2", "postgres", "mariadb"})
    void deletesOnlyTheProjectsOldLoadsAndRemembersThatItHas(String kind) throws SQLException {
        Database db = switch (kind) {
            case "h2" -> Database.h2();
            case "postgres" -> Postgres.shared().database();
            default -> MariaDb.shared().database();
        };
        Databases databases = name -> db.connect();
        Instant earlier = Instant.now().minus(Duration.ofDays(1));
        assertThat(OldLoads.delete(databases, "db", "orders", later, Set.of())).isZero();
        LoadId needed = load("orders", "needed");
        commit(db, "db", load("orders", "old"), needed, load("stock", "other project"));
        commit(db, "second", load("orders", "other connection"));
        Targets.fence(databases, "db", "label", List.of(load("orders", "fenced")), 2);

        assertThat(OldLoads.delete(databases, "db", "orders", earlier, Set.of()))
                .isZero();
        assertThat(mayHave(db, "orders", earlier)).isFalse();
        assertThat(OldLoads.delete(databases, "db", "orders", later, Set.of(needed.id())))
                .isEqualTo(1);

        assertThat(db.rows(NAMES)).containsExactlyInAnyOrder("needed", "other project", "other connection", "fenced");
        assertThat(mayHave(db, "orders", earlier)).isTrue();
        assertThat(mayHave(db, "orders", later.plusSeconds(1))).isFalse();
        assertThat(mayHave(db, "stock", earlier)).isFalse();

        assertThat(OldLoads.delete(databases, "db", "orders", later.minusSeconds(600), Set.of()))
                .isEqualTo(1);
        assertThat(mayHave(db, "orders", later.minusSeconds(60))).isTrue();
    }

    @Test
    void aUserWhoMayNotDeleteChangesNothing() throws SQLException {
        Database db = Postgres.shared().database();
        commit(db, "db", load("orders", "old"));
        String user = "no_delete_" + db.name();
        db.execute("CREATE ROLE " + user + " LOGIN", "GRANT SELECT, INSERT, UPDATE ON filebus_load TO " + user);
        var limited = new Database(db.name(), db.url(), user, "");

        assertThatThrownBy(() -> OldLoads.delete(name -> limited.connect(), "db", "orders", later, Set.of()))
                .hasMessageContaining("permission denied");

        assertThat(db.rows("SELECT file_name FROM filebus_load")).containsExactly("old");
    }

    @Test
    void findsANameEscapedOrAsTheFirstReleaseWroteIt() throws SQLException {
        Database db = Postgres.shared().database("old_loads_win1252", "WIN1252");
        commit(db, "db", load("Büro", "Łódź.csv"), load("Büro", "first"), load("Bäro", "other"));
        db.execute(
                "UPDATE filebus_load SET project = 'Büro', file_name = 'Müller.csv' WHERE file_name = 'first'",
                "UPDATE filebus_load SET project = 'Bäro' WHERE file_name = 'other'");
        try (Sql sql = Sql.open(name -> db.connect(), "db")) {
            var table = new LoadTable(sql, "db");
            assertThat(table.committedBetween("Büro", "Müller.csv", Instant.EPOCH, later))
                    .isTrue();
            assertThat(table.committedBetween("Büro", "Łódź.csv", Instant.EPOCH, later))
                    .isTrue();
            assertThat(table.committedBetween("Büro", "Möller.csv", Instant.EPOCH, later))
                    .isFalse();
        }

        assertThat(OldLoads.delete(name -> db.connect(), "db", "Büro", later, Set.of()))
                .isEqualTo(2);

        assertThat(db.rows(NAMES)).containsExactly("other");
        assertThat(mayHave(db, "Büro", Instant.EPOCH)).isTrue();
    }
}
