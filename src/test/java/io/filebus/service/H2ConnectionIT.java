package io.filebus.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An H2 connection is held to the file roots. */
class H2ConnectionIT {
    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Feed feed = new Feed(server);

    private JsonObject query(String connection, String sql) {
        return feed.save("{'operators':[{'name':'in','type':'inputSql','connection':'%s','sql':'%s'},%s]}"
                        .formatted(connection, sql, Feed.BUS))
                .run();
    }

    @Test
    void itsUrlCannotLeaveTheRoots(@TempDir Path outside) {
        for (Path path : List.of(outside.resolve("db"), server.home().resolve("store/filebus"))) {
            Rest.Answer answer =
                    rest.put("/connections/" + Server.unique("db"), "{'type':'database','url':'jdbc:h2:" + path + "'}");
            assertThat(answer.status()).isEqualTo(400);
            assertThat(answer.body()).contains("outside the file roots");
        }
    }

    @Test
    void itsSqlReadsNoFile(@TempDir Path outside) throws IOException {
        Path file = Files.writeString(outside.resolve("a.csv"), "id\n1\n");
        String db = rest.connect(new Database("", "jdbc:h2:" + feed.folder().resolve("db"), "sa", ""));
        for (String sql : List.of("select file_read(`%s`, null) as text", "select * from csvread(`%s`)")) {
            assertThat(query(db, sql.formatted(file)).toString()).contains("Admin rights are required");
        }
        assertThat(query(db, "select 1 as id; create force view v as select * from csvread(`" + file + "`)")
                        .toString())
                .contains("Expected one query");
        assertThat(feed.rows()).isEmpty();
    }

    @Test
    void aDatabaseOfTheFirstReleaseIsLoadedAndQueried() throws IOException {
        Path path = server.files().resolve(feed.name() + "-stores");
        Files.copy(Path.of("src/test/resources/first-release/secrets/stores.mv.db"), Path.of(path + ".mv.db"));
        String db = rest.connect(new Database("", "jdbc:h2:" + path, "loader", "s3cret"));
        feed.manual(Feed.COLUMNS, Feed.table(db, "stock", ""), Feed.table(db, "fresh", "'mode':'upsert','key':['id']"));
        feed.drop("b.csv", "id,qty\n2,20\n");
        feed.runWell();

        query(db, "select id, qty from stock union all select id, qty from fresh order by id; -- both");
        assertThat(rest.get(feed.path("/rows")).lines())
                .map(String::toLowerCase)
                .containsExactly("{'id':1,'qty':10}", "{'id':2,'qty':20}", "{'id':2,'qty':20}");
    }
}
