package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import jakarta.json.JsonObject;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A file dropped in a folder becomes typed rows, on the bus and in a table. */
class MainJobIT {
    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Feed feed = new Feed(server);

    @Test
    void loadsEveryTypeOntoTheBusAndIntoPostgres() {
        Database erp = Postgres.shared().database();
        feed.watched("""
                'mask':'*.csv','columns':[{'name':'s','type':'String'},{'name':'i','type':'Integer'},{'name':'d','type':'Decimal'},
                 {'name':'f','type':'Double'},{'name':'b','type':'Boolean'},{'name':'day','type':'Date'},{'name':'t','type':'Time'},
                 {'name':'at','type':'DateTime'},{'name':'utc','type':'Instant'},{'name':'raw','type':'Blob'}]""", Feed.BUS, Feed.table(rest.connect(erp), "everything", ""));

        feed.drop("a.csv", """
                s,i,d,f,b,day,t,at,utc,raw
                "Łódź, PL",-7,12345678901234567.890,1.5,true,2026-03-02,08:30:00,2026-03-02T08:30:15,2026-03-02T07:30:15Z,AQID
                x,,,,,,,,,
                """);

        feed.awaitTree("processed/a.csv");
        assertThat(feed.rows())
                .containsExactly(
                        "{'s':'Łódź, PL','i':-7,'d':12345678901234567.890,'f':1.5,'b':true,'day':'2026-03-02','t':'08:30:00',"
                                + "'at':'2026-03-02T08:30:15','utc':'2026-03-02T07:30:15Z','raw':'AQID'}",
                        "{'s':'x','i':null,'d':null,'f':null,'b':null,'day':null,'t':null,'at':null,'utc':null,'raw':null}");
        assertThat(
                        erp.rows(
                                "select concat_ws('|', s, i, d, f, b, day, t, at, utc at time zone 'UTC', raw) from everything"))
                .containsExactly(
                        "Łódź, PL|-7|12345678901234567.890|1.5|t|2026-03-02|08:30:00|2026-03-02 08:30:15|2026-03-02 07:30:15|\\x010203",
                        "x");
        JsonObject file = feed.file("a.csv");
        assertThat(file.getString("state")).isEqualTo("loaded");
        JsonObject run = rest.get("/runs/" + file.getInt("run") + "?wait=true").json();
        assertThat(run.getString("status")).isEqualTo("succeeded");
        assertThat(List.of(run.getInt("rowsRead"), run.getInt("rowsAccepted"), run.getInt("rowsRejected")))
                .containsExactly(2, 2, 0);
        assertThat(run.getJsonArray("files").toString()).isEqualTo("[\"a.csv\"]");
    }

    @Test
    void detectsALayoutAndHoldsLaterFilesToIt() {
        feed.manual("");
        feed.drop("a.csv", "code;price\n007;1,50\n");
        feed.runWell();
        feed.drop("b.csv", "price;code\n2;12\n");
        feed.runWell();

        assertThat(feed.rows()).containsExactly("{'code':'007','price':1.50}", "{'code':'12','price':2}");
    }

    @Test
    void keepsTheFileAndLineOfEveryRowAcrossBlocks() {
        feed.manual(Feed.COLUMNS);
        feed.drop(
                "big.csv",
                "id,qty\n"
                        + IntStream.rangeClosed(1, 30_000)
                                .mapToObj(id -> id + ",1\n")
                                .collect(Collectors.joining()));
        int run = feed.runWell().getInt("id");

        assertThat(feed.ids())
                .isEqualTo(IntStream.rangeClosed(1, 30_000).boxed().toList());
        assertThat(rest.get("/runs/" + run + "/rows?origin=true&offset=20479&limit=2")
                        .lines())
                .containsExactly(
                        "{'_file':'big.csv','_line':20481,'id':20480,'qty':1}",
                        "{'_file':'big.csv','_line':20482,'id':20481,'qty':1}");
    }

    @Test
    void aLateBadRowRefusesTheFileAndLeavesNoRowAnywhere() {
        Database erp = Postgres.shared().database();
        erp.execute("create table stock (id bigint, qty int)");
        feed.manual(Feed.COLUMNS, Feed.BUS, Feed.table(rest.connect(erp), "stock", ""));
        feed.drop("bad.csv", "id,qty\n" + "1,1\n".repeat(30_000) + "2,2.6\n");

        JsonObject run = feed.run();

        assertThat(run.getString("status")).isEqualTo("failed");
        assertThat(run.getString("error")).contains("bad.csv", "line 30002", "qty");
        assertThat(List.of(run.getInt("rowsRead"), run.getInt("rowsAccepted"), run.getInt("rowsRejected")))
                .containsExactly(30_001, 30_000, 1);
        assertThat(rest.get("/runs/" + run.getInt("id") + "/rejects").objects())
                .singleElement()
                .satisfies(reject -> {
                    assertThat(List.of(
                                    reject.getString("file"),
                                    reject.getInt("line"),
                                    reject.getString("column"),
                                    reject.getString("raw")))
                            .isEqualTo(List.of("bad.csv", 30_002, "qty", "2.6"));
                    assertThat(reject.getString("reason")).isNotBlank();
                });
        assertThat(feed.rows()).isEmpty();
        assertThat(erp.rows("select count(*) from stock")).containsExactly("0");
        assertThat(feed.tree()).containsExactly("failed/bad.csv", "failed/bad.csv.reason.txt");
        assertThat(feed.folder().resolve("failed/bad.csv.reason.txt")).content().contains("line 30002");
        assertThat(feed.file("bad.csv").getString("state")).isEqualTo("refused");
    }

    @Test
    void maxRejectsLetsTheGoodRowsThrough() {
        feed.manual(Feed.COLUMNS + ",'maxRejects':1");
        feed.drop("a.csv", "id,qty\n1,1\n2,x\n3,3\n");

        assertThat(feed.runWell().getInt("rowsRejected")).isEqualTo(1);
        assertThat(feed.ids()).containsExactly(1, 3);
    }

    @Test
    void smallFilesShareARunAndKeepTheirOwnOutcomes() {
        Database erp = Postgres.shared().database();
        erp.execute("create table stock (id bigint primary key, qty int)");
        feed.manual(Feed.COLUMNS, Feed.BUS, Feed.table(rest.connect(erp), "stock", ""));
        for (int id = 10; id < 30; id++) {
            String row = switch (id) {
                case 15 -> "15,x";
                case 20 -> "11,2";
                default -> id + ",1";
            };
            feed.drop(id + ".csv", "id,qty\n" + row + "\n", "2026-01-01T00:00:" + id + "Z");
        }

        assertThat(feed.run().getString("status")).isEqualTo("failed");

        List<Integer> good = IntStream.range(10, 30)
                .filter(id -> id != 15 && id != 20)
                .boxed()
                .toList();
        assertThat(feed.ids()).isEqualTo(good);
        assertThat(erp.rows("select id from stock order by id"))
                .isEqualTo(good.stream().map(String::valueOf).toList());
        assertThat(erp.rows("select count(*) from filebus_load")).containsExactly("18");
        assertThat(feed.file("20.csv").getString("reason")).contains("Line 2", "duplicate key");
        assertThat(feed.tree())
                .contains("failed/15.csv", "failed/20.csv", "processed/29.csv")
                .hasSize(22);
    }

    @Test
    void aMeasureIsThatOfAllTheFilesOfARun() {
        feed.save(
                "{'parameters':[{'name':'total','type':'Integer'}],'operators':[" + feed.input(Feed.COLUMNS)
                        + ",{'name':'set','type':'outputParameters','from':'in','parameters':[{'name':'total','measure':'sum','column':'qty'}]}]}");
        for (int qty : List.of(1, 20, 300)) {
            feed.drop(qty + ".csv", "id,qty\n1," + qty + "\n");
        }

        assertThat(feed.runWell().getJsonObject("parameters").getInt("total")).isEqualTo(321);
    }

    @Test
    void aTargetThatIsDownLeavesTheFileForARetry() {
        try (Postgres postgres = Postgres.own()) {
            Database erp = postgres.database();
            feed.watched(Feed.COLUMNS, Feed.BUS, Feed.table(rest.connect(erp), "stock", ""));
            postgres.stop();
            feed.drop("a.csv", "id,qty\n1,1\n");

            Feed.soon().until(() -> feed.file("a.csv").getString("reason", "").contains("tried again"));
            assertThat(feed.tree()).containsExactly("a.csv");
            assertThat(feed.rows()).isEmpty();

            postgres.start();
            feed.awaitTree("processed/a.csv");
            assertThat(erp.rows("select id from stock")).containsExactly("1");
            assertThat(feed.ids()).containsExactly(1);
        }
    }

    @Test
    void loadsAnH2TableByJdbcBatches() {
        var target = new Database("h2", "jdbc:h2:" + server.files().resolve(feed.name() + "-target"), "sa", "");
        feed.manual(Feed.COLUMNS, Feed.table(rest.connect(target), "stock", ""));
        feed.drop("a.csv", "id,qty\n1,5\n2,6\n");
        feed.runWell();

        assertThat(target.rows("select sum(qty) from stock")).containsExactly("11");
    }

    @Test
    void readsFixedWidthInPartsWithTheRowsOfASerialRead() {
        feed.manual("""
                'parallel':3,'maxRejects':1,'format':{'type':'fixed','encoding':'ISO-8859-1','header':false},
                'columns':[{'name':'id','type':'Integer','start':1,'width':8},{'name':'note','type':'String','start':9,'width':40}]""");
        feed.drop(
                "a.txt",
                IntStream.rangeClosed(1, 200_000)
                        .mapToObj(id -> "%8s%-40s\n".formatted(id == 150_000 ? "x" : id, "note " + id))
                        .collect(Collectors.joining()));

        int run = feed.runWell().getInt("id");

        assertThat(feed.ids())
                .isEqualTo(IntStream.rangeClosed(1, 200_000)
                        .filter(id -> id != 150_000)
                        .boxed()
                        .toList());
        assertThat(rest.get("/runs/" + run + "/rejects").objects().getFirst().getInt("line"))
                .isEqualTo(150_000);
    }
}
