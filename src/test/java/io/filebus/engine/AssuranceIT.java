package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Control totals, mending, and taking a file back. */
class AssuranceIT {
    private static final String AMOUNTS =
            "'columns':[{'name':'id','type':'Integer'},{'name':'amount','type':'Decimal'}]";

    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Feed feed = new Feed(server);

    @Test
    void aFooterThatACheckReadsIsNotNotedAsALostRow() {
        feed.manual("'checks':[{'measure':'count','footerField':2}]");
        feed.drop("a.csv", "id;qty\nA;10\nB;20\nTRAILER;2\n");

        String run = rest.get("/runs/" + feed.runWell().getInt("id")).ok().body();

        assertThat(feed.rows()).hasSize(2);
        assertThat(run).contains("\"notes\"").doesNotContain("left out by");
    }

    @Test
    void aFooterProvesTheCountAndTheSum() {
        feed.manual(
                AMOUNTS
                        + ",'checks':[{'measure':'count','footerField':2},{'measure':'sum','column':'amount','footerField':3}]");
        feed.drop("whole.csv", "id;amount\n1;1,50\n2;2,25\nTRAILER;2;3,75\n");
        feed.drop("short.csv", "id;amount\n3;1,50\nTRAILER;2;3,75\n");
        feed.drop("wrong.csv", "id;amount\n4;1,50\nTRAILER;1;1,05\n");
        feed.drop("cut.csv", "id;amount\n5;1,50\n6;2,25\n");

        feed.run();

        assertThat(feed.ids()).containsExactly(1, 2);
        assertThat(feed.file("short.csv").getString("reason")).contains("count", "expected 2", "found 1");
        assertThat(feed.file("wrong.csv").getString("reason")).contains("sum of amount", "expected 1.05", "found 1.50");
        assertThat(feed.file("cut.csv").getString("state")).isEqualTo("refused");
    }

    @Test
    void aMarkerOrAParameterCanStateTheTotal() {
        feed.save("{'parameters':[{'name':'total','type':'Decimal'}],'operators':["
                + feed.input(
                        AMOUNTS
                                + ",'marker':'.ok','checks':[{'measure':'count','markerField':2},{'measure':'sum','column':'amount','parameter':'total'}]")
                + "," + Feed.BUS + "]}");
        feed.drop("a.csv", "id,amount\n1,1.50\n");
        feed.drop("a.ok", "rows=1\n");
        assertThat(feed.run("{'total':9}").getString("error")).contains("expected 9 from the parameter total");

        assertThat(feed.tree()).contains("failed/a.ok");
        feed.drop("b.csv", "id,amount\n2,1.50\n");
        feed.drop("b.ok", "rows=1\n");
        feed.run("{'total':1.5}");

        assertThat(feed.ids()).containsExactly(2);
    }

    @Test
    void aRefusedFileIsMendedRowByRowAndNothingLoadsTwice() {
        Database erp = Postgres.shared().database();
        feed.manual(Feed.COLUMNS, Feed.BUS, Feed.table(rest.connect(erp), "stock", ""));
        feed.drop("a.csv", "id,qty\n1,1\n2,two\n3,3\n");
        feed.run();

        int run = feed.act("a.csv", "load-good-rows").ok().json().getInt("id");
        int reject = rest.get("/runs/" + run + "/rejects").objects().getFirst().getInt("id");
        String replay = "/runs/" + run + "/replay?wait=true";
        assertThat(rest.post(replay, "{'rejects':[{'id':" + reject + ",'row':{'qty':'still bad'}}]}")
                        .json()
                        .getString("status"))
                .isEqualTo("failed");
        rest.post(replay, "{'rejects':[{'id':" + reject + ",'row':{'qty':'2'}}]}")
                .ok();

        assertThat(rest.get(feed.path("/rows?origin=true")).lines())
                .hasSize(3)
                .endsWith("{'_file':'a.csv','_line':3,'id':2,'qty':2}");
        assertThat(erp.rows("select id from stock order by id")).containsExactly("1", "2", "3");
        assertThat(rest.post(replay, "{'rejects':[{'id':" + reject + "}]}").status())
                .isEqualTo(409);

        feed.act("a.csv", "withdraw").ok();
        assertThat(erp.rows("select id from stock")).isEmpty();
    }

    @Test
    void aWithdrawalTakesOneFileFromTheBusAndTheTable() {
        Database erp = Postgres.shared().database();
        feed.manual(Feed.COLUMNS, Feed.BUS, Feed.table(rest.connect(erp), "stock", ""));
        feed.drop("a.csv", "id,qty\n1,1\n");
        int run = feed.runWell().getInt("id");
        feed.drop("b.csv", "id,qty\n2,2\n");
        feed.runWell();

        rest.post("/files/" + feed.file("a.csv").getInt("id") + "/withdraw", "").ok();

        assertThat(feed.ids()).containsExactly(2);
        assertThat(erp.rows("select id from stock")).containsExactly("2");
        assertThat(feed.file("a.csv").getString("state")).isEqualTo("withdrawn");
        assertThat(rest.get("/runs/" + run).json().getString("status")).isEqualTo("withdrawn");

        feed.drop("a.csv", "id,qty\n1,1\n");
        feed.runWell();
        assertThat(feed.ids()).containsExactly(2, 1);
    }

    @Test
    void whatCannotBeTakenBackIsSaidBeforehand() {
        Database erp = Postgres.shared().database();
        erp.execute("create table stock (id bigint, qty bigint)");
        feed.manual(Feed.COLUMNS, Feed.BUS, Feed.table(rest.connect(erp), "stock", ""));
        feed.drop("a.csv", "id,qty\n1,1\n");
        feed.runWell();

        Rest.Answer refusal = feed.act("a.csv", "withdraw");
        assertThat(refusal.status()).isEqualTo(409);
        assertThat(refusal.body()).contains("stock");
        assertThat(feed.ids()).containsExactly(1);

        feed.act("a.csv", "withdraw?partial=true").ok();
        assertThat(feed.ids()).isEmpty();
        assertThat(erp.rows("select id from stock")).containsExactly("1");
    }

    @Test
    void aCorrectedFileSupersedesItsEarlierVersionUnlessItIsRefused() {
        Database erp = Postgres.shared().database();
        feed.manual(Feed.COLUMNS + ",'supersede':true", Feed.BUS, Feed.table(rest.connect(erp), "stock", ""));
        for (String rows : List.of("1,1\n2,2\n", "1,1\n3,3\n", "4,x\n")) {
            feed.drop("a.csv", "id,qty\n" + rows);
            feed.run();
        }

        assertThat(feed.ids()).containsExactly(1, 3);
        assertThat(erp.rows("select id from stock order by id")).containsExactly("1", "3");
        assertThat(feed.ledger())
                .extracting(file -> file.getString("state"))
                .containsExactly("refused", "loaded", "withdrawn");
    }
}
