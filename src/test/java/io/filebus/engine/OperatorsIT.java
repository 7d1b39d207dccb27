package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.MariaDb;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import io.filebus.testing.Shell;
import jakarta.json.JsonObject;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The operators between real files, the real store and real databases. */
class OperatorsIT {
    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Feed feed = new Feed(server);

    @Test
    void headersAndLinesAreCommittedTogetherOrNotAtAll() {
        Database erp = Postgres.shared().database();
        erp.execute(
                "create table heads (id bigint primary key)",
                "create table lines (id bigint references heads, qty bigint check (qty > 0))");
        String db = rest.connect(erp);
        feed.manual(
                Feed.COLUMNS,
                "{'name':'once','type':'distinct','from':'in','columns':['id']}",
                Feed.table(db, "heads", "").replace("'from':'in'", "'from':'once'"),
                Feed.table(db, "lines", ""));
        feed.drop("good.csv", "id,qty\n1,5\n1,6\n2,7\n");
        feed.drop("bad.csv", "id,qty\n3,1\n3,0\n");

        feed.run();

        assertThat(erp.rows("select id from heads order by id")).containsExactly("1", "2");
        assertThat(erp.rows("select id, qty from lines order by qty")).containsExactly("1|5", "1|6", "2|7");
        assertThat(feed.file("bad.csv").getString("reason")).contains("Line 3");
    }

    @Test
    void aSwitchFeedsFilesAQueueAndTheBus() {
        String file = "{'name':'%s','type':'outputFile','from':'size.large','connection':'" + feed.name()
                + "','folder':'out','fileName':'${name}-large.%s'}";
        feed.manual(
                Feed.COLUMNS,
                "{'name':'size','type':'switch','from':'in','cases':[{'name':'large','condition':'qty >= 100'},{'name':'none','condition':'qty == 0'}]}",
                file.formatted("text", "csv"),
                file.formatted("sheet", "xlsx"),
                "{'name':'send','type':'outputQueue','from':'size.none','queue':'" + feed.name() + "'}",
                "{'name':'keep','type':'outputBus','from':'size.default'}");
        feed.drop("a.csv", "id,qty\n1,5\n2,100\n3,0\n4,250\n");

        feed.runWell();

        assertThat(feed.ids()).containsExactly(1);
        assertThat(server.receiveAll(feed.name())).containsExactly("{\"id\":3,\"qty\":0}");
        assertThat(feed.tree()).containsExactly("out/a-large.csv", "out/a-large.xlsx", "processed/a.csv");
        assertThat(feed.folder().resolve("out/a-large.csv"))
                .content()
                .isEqualToNormalizingNewlines("id,qty\n2,100\n4,250\n");
        assertThat(new Shell(server)
                        .run("read", feed.folder().resolve("out/a-large.xlsx"), "--output", "csv")
                        .out())
                .isEqualTo("id,qty\n2,100\n4,250\n");
    }

    @Test
    void aKeptParameterLetsAQueryGoOnWhereItStopped() {
        Database erp = Postgres.shared().database();
        erp.execute("create table events (id bigint)", "insert into events values (1), (2)");
        feed.save("{'parameters':[{'name':'last','type':'Integer','default':0}],'operators':["
                + "{'name':'in','type':'inputSql','connection':'" + rest.connect(erp)
                + "','sql':'select id from events where id > :last order by id'},"
                + "{'name':'mark','type':'outputParameters','from':'in','parameters':[{'name':'last','measure':'max','column':'id','keep':true}]},"
                + Feed.BUS + "]}");

        feed.runWell();
        feed.runWell();
        erp.execute("insert into events values (3)");
        JsonObject third = feed.runWell();

        assertThat(feed.ids()).containsExactly(1, 2, 3);
        assertThat(third.getJsonObject("startParameters").getInt("last")).isEqualTo(2);
        assertThat(third.getJsonObject("parameters").getInt("last")).isEqualTo(3);
    }

    @Test
    void laterOperatorsSeeAParameterThatTheRunHasSet() {
        feed.save("{'parameters':[{'name':'total','type':'Integer'}],'operators':["
                + "{'name':'summary','type':'inputParameters'},"
                + "{'name':'report','type':'outputFile','from':'summary','connection':'" + feed.name()
                + "','folder':'out','fileName':'total-${total}.jsonl'},"
                + feed.input(Feed.COLUMNS) + ","
                + "{'name':'sum','type':'outputParameters','from':'in','parameters':[{'name':'total','measure':'sum','column':'qty'}]},"
                + "{'name':'shares','type':'computing','from':'in','columns':[{'name':'share','expression':'qty / total'}]},"
                + "{'name':'keep','type':'outputBus','from':'shares'}]}");
        feed.drop("a.csv", "id,qty\n1,10\n2,30\n");

        feed.runWell();

        assertThat(feed.rows()).containsExactly("{'id':1,'qty':10,'share':0.25}", "{'id':2,'qty':30,'share':0.75}");
        assertThat(feed.folder().resolve("out/total-40.jsonl")).hasContent("{\"total\":40}");
    }

    @Test
    void anUpsertEndsWithTheNewestValuesOnPostgres() {
        upserts(Postgres.shared().database());
    }

    @Test
    void mariaDbWorksOnceItsDriverIsInTheHome() throws Exception {
        Database erp = MariaDb.shared().database();
        assertThat(rest.post("/connections/" + rest.connect(erp) + "/test", "")
                        .json()
                        .getString("message"))
                .contains("No JDBC driver", "drivers");

        Path driver = Path.of(org.mariadb.jdbc.Driver.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Files.copy(driver, server.home().resolve("drivers/mariadb.jar"));

        upserts(erp);
    }

    private void upserts(Database erp) {
        feed.manual(Feed.COLUMNS, Feed.table(rest.connect(erp), "stock", "'mode':'upsert','key':['id']"));
        feed.drop("newer.csv", "id,qty\n2,20\n3,30\n3,31\n", "2026-03-02T10:00:00Z");
        feed.drop("older.csv", "id,qty\n1,1\n2,2\n", "2026-03-02T09:00:00Z");

        feed.runWell();

        assertThat(erp.rows("select id, qty from stock order by id")).containsExactly("1|1", "2|20", "3|31");
    }
}
