package io.filebus.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Where two features meet, a table still holds the rows of the files that are loaded, in the feed's order. */
class StandingRuleIT {
    private static final String MONDAY = "2026-01-05T08:00:00Z";
    private static final String TUESDAY = "2026-01-06T08:00:00Z";

    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Feed feed = new Feed(server);
    private final Database erp = Postgres.shared().database();

    private void project(String table) {
        feed.manual(Feed.COLUMNS, Feed.BUS, Feed.table(rest.connect(erp), "stock", table));
    }

    private void load(String name, String rows, String modified) {
        feed.drop(name, "id,qty\n" + rows, modified);
        feed.run();
    }

    private List<String> stock() {
        return erp.rows("select id, qty from stock order by id, qty");
    }

    @Test
    void aReplayKeepsTheOtherRowsOfAReplacedTable() {
        project("'mode':'replace'");
        load("a.csv", "1,1\n2,x\n", MONDAY);
        int run = feed.act("a.csv", "load-good-rows").ok().json().getInt("id");
        int reject = rest.get("/runs/" + run + "/rejects").objects().getFirst().getInt("id");
        rest.post("/runs/" + run + "/replay?wait=true", "{'rejects':[{'id':" + reject + ",'row':{'qty':'2'}}]}");
        assertThat(stock()).contains("1|1");
    }

    @Test
    void anOlderSnapshotDoesNotOverwriteANewerOne() {
        project("'mode':'replace'");
        load("monday.csv", "1,1\n2,x\n", MONDAY);
        load("tuesday.csv", "3,3\n", TUESDAY);
        feed.act("monday.csv", "load-good-rows");
        load("late.csv", "4,4\n", MONDAY);
        assertThat(stock()).containsExactly("3|3");
    }

    @Test
    void aRefusedFileDoesNotLoadBesideItsCorrection() {
        project("");
        load("a.csv", "1,1\n2,x\n", MONDAY);
        int refused = feed.file("a.csv").getInt("id");
        load("a.csv", "1,1\n2,2\n", TUESDAY);
        assertThat(rest.post("/files/" + refused + "/load-good-rows?wait=true", "")
                        .status())
                .isEqualTo(409);
        assertThat(stock()).containsExactly("1|1", "2|2");
    }

    @Test
    void aWithdrawnFileDoesNotLoadBesideItsCorrection() {
        project("");
        load("a.csv", "1,9\n", MONDAY);
        int withdrawn = feed.file("a.csv").getInt("id");
        feed.act("a.csv", "withdraw").ok();
        load("a.csv", "1,1\n", TUESDAY);
        assertThat(rest.post("/files/" + withdrawn + "/retry?wait=true", "").status())
                .isEqualTo(409);
        assertThat(stock()).containsExactly("1|1");
    }
}
