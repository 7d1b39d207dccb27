package io.filebus.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.testing.Database;
import io.filebus.testing.Postgres;
import java.sql.Connection;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ClearSecretsTest {
    private static final String URL = "jdbc:mariadb://me:orders;2024@erp.example.org/db";

    private final Database db = Postgres.shared().database();
    private final StoreAddress store = new StoreAddress(db.url(), db.user(), db.password());

    @BeforeEach
    void storeASecretInTheClear() throws StartException {
        store.migrate();
        db.execute(
                "insert into upgrade_step values ('secrets')",
                "insert into document_version (id, kind, name, version, content, saved_at, saved_by)"
                        + " values (1, 'CONNECTION', 'erp', 1, '{\"type\":\"database\",\"url\":\"" + URL
                        + "\"}', 1, 'ann')");
    }

    private static String incident(int id, String message) {
        return "insert into incident (id, project, kind, first_since, last_since, troubles, message, opened_at, closed, dismissed)"
                + " values (%1$d, 'p%1$d', 'FAILED', 1, 1, 1, '%2$s', 1, true, false)".formatted(id, message);
    }

    @Test
    void hidesAWordOfASecretOnlyInAMessageAboutItsServer() throws StartException {
        db.execute(
                incident(1, "orders-2024.csv was refused"),
                incident(2, "No driver takes " + URL),
                incident(3, "Bad port 2024@erp.example.org"));

        ClearSecrets.remove(store, "key");

        assertThat(db.rows("select message from incident order by id"))
                .containsExactly(
                        "orders-2024.csv was refused",
                        "No driver takes jdbc:mariadb://me:***@erp.example.org/db",
                        "Bad port ***@erp.example.org");
    }

    @Test
    void theNextStartRepeatsARewriteThatDidNotEnd() throws Exception {
        String file = "select pg_relation_filenode('document_version')";
        var before = db.rows(file);
        db.execute("alter database " + db.name() + " set lock_timeout = '1s'");
        try (Connection reader = db.connect()) {
            reader.setAutoCommit(false);
            Sql.execute(reader, "lock table document_version in access share mode");
            assertThatThrownBy(() -> ClearSecrets.remove(store, "key")).isInstanceOf(StartException.class);
            reader.rollback();
        }
        db.execute("alter database " + db.name() + " reset lock_timeout");

        assertThat(ClearSecrets.remove(store, "key")).isTrue();

        assertThat(db.rows(file)).isNotEqualTo(before);
        assertThat(ClearSecrets.remove(store, "key")).isFalse();
    }
}
