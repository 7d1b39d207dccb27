package io.filebus.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Server;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Makes records old while the server is stopped, since it prunes at each start. */
class PruningIT {
    private static final String LONG_AGO = "2020-01-01T00:00:00Z";

    @Test
    void oldRecordsGoUnlessSomethingNeedsThem() {
        Database store = Postgres.shared().database();
        Database erp = Postgres.shared().database();
        try (Server server = new Server().withStore(store).start()) {
            String table = Feed.table(server.rest().connect(erp), "stock", "");
            var limited = new Feed(server);
            limited.save("{'retention':{'rowDays':9000,'rejectDays':9000,'runDays':9000},'operators':["
                    + limited.input(Feed.COLUMNS) + "," + table + "]}");
            var unlimited = new Feed(server).manual(Feed.COLUMNS, table);
            limited.drop("expired.csv", "id,qty\n1,1\n");
            limited.drop("kept.csv", "id,qty\n2,1\n");
            limited.runWell();
            unlimited.drop("unlimited.csv", "id,qty\n3,1\n");
            unlimited.runWell();
            var deleted = new Feed(server).manual(Feed.COLUMNS);
            Path upload = deleted.drop(".uploads/old.csv", "id,qty\n", LONG_AGO);
            server.rest().delete(deleted.path("")).ok();
            server.stop();

            long recent = Instant.now().minus(Duration.ofDays(80)).toEpochMilli();
            long tomorrow = Instant.now().plus(Duration.ofDays(1)).toEpochMilli();
            erp.execute("update filebus_load set committed_at = '1990-01-01'");
            store.execute(
                    "update file_load set started_at = 1",
                    "delete from file_load where file_name = 'expired.csv'",
                    "insert into project_state values ('%1$s', 'uploads:%1$s/.uploads/', '%2$s')"
                            .formatted(deleted.name(), LONG_AGO),
                    incident(1, "old", 1),
                    incident(2, "recent", recent),
                    alert(1, "old", "null, 1"),
                    alert(2, "recent", "null, " + recent),
                    alert(3, "unsent", tomorrow + ", null"),
                    alert(4, "never sent", tomorrow + ", null"),
                    "update alert set created_at = " + recent + " where subject = 'unsent'");
            server.start();

            Feed.soon().untilAsserted(() -> {
                assertThat(erp.rows("select file_name from filebus_load where epoch > 0"))
                        .containsExactlyInAnyOrder("kept.csv", "unlimited.csv");
                assertThat(store.rows("select message from incident where project = 'p'"))
                        .containsExactly("recent");
                assertThat(store.rows("select subject from alert")).containsExactlyInAnyOrder("recent", "unsent");
                assertThat(upload).doesNotExist();
                assertThat(store.rows("select name from project_state where name like 'uploads:%'"))
                        .isEmpty();
            });
        }
    }

    private static String incident(int id, String message, long endedAt) {
        return "insert into incident (id, project, kind, first_since, last_since, troubles, message, opened_at, cleared_at, closed, dismissed)"
                + " values (-%d, 'p', 'LATE', 1, 1, 1, '%s', 1, %d, true, false)".formatted(id, message, endedAt);
    }

    private static String alert(int id, String subject, String dueAndSent) {
        return "insert into alert (id, channel, recipient, subject, content, created_at, due_at, sent_at, tries)"
                + " values (-%d, 'MAIL', 'a@example.org', '%s', '', 1, %s, 1)".formatted(id, subject, dueAndSent);
    }
}
