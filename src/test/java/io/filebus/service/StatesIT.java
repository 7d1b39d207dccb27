package io.filebus.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Browser;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import io.filebus.testing.TableLock;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A bookmark or a kept value that a person sets is the one that the next run has. */
class StatesIT {
    private static final String BOOKMARK = Feed.COLUMNS + ",'recognition':'bookmark','afterRead':{'action':'none'}";

    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Feed feed = new Feed(server);
    private final String last = feed.path("/state/parameters/last");

    private void keepLast(String output) {
        feed.save(
                "{'parameters':[{'name':'last','type':'Integer'}],'operators':[" + feed.input(Feed.COLUMNS) + ","
                        + output
                        + ",{'name':'note','type':'outputParameters','from':'in','parameters':[{'name':'last','column':'id','keep':true}]}]}");
        feed.drop("a.csv", "id,qty\n1,1\n");
        feed.runWell();
    }

    private int kept() {
        return rest.get(feed.path("/state")).json().getJsonObject("parameters").getInt("last");
    }

    private Browser statePage() {
        return new Browser(server).logIn("/project-state.xhtml?name=" + feed.name());
    }

    @Test
    void aBookmarkInWholeSecondsPassesOverAllOfThatSecond() {
        feed.manual(BOOKMARK);
        feed.drop("a.csv", "id,qty\n1,1\n", "2026-03-01T10:00:00.999Z");
        feed.drop("b.csv", "id,qty\n2,2\n", "2026-03-01T10:00:01Z");

        rest.put(feed.path("/state/bookmarks/in"), "{'time':'2026-03-01T10:00:00Z'}")
                .ok();
        feed.runWell();
        assertThat(feed.ids()).containsExactly(2);

        rest.put(feed.path("/state/bookmarks/in"), "{'time':'2026-03-01T10:00:00.5Z'}")
                .ok();
        feed.runWell();
        assertThat(feed.ids()).containsExactly(2, 1);
    }

    @Test
    void theTimeThatThePageShowsPassesItsFileOverAlsoInARepeatedHour() {
        feed.manual(BOOKMARK).drop("a.csv", "id,qty\n1,1\n", "2026-10-25T01:30:07.25Z");
        feed.runWell();
        try (var browser = statePage()) {
            browser.sees("02:30:07 a.csv").field("Move to").fill("2026-10-25T02:30:07");
            browser.press("Set bookmark").shoot("state-bookmark").confirm().sees("The bookmark is set");
        }
        feed.runWell();
        assertThat(feed.ids()).containsExactly(1);
    }

    @Test
    void aKeptValueCannotBeChangedWhileARunIsOpen() throws SQLException {
        Database erp = Postgres.shared().database();
        keepLast(Feed.table(rest.connect(erp), "stock", ""));
        feed.drop("b.csv", "id,qty\n2,2\n");
        int run;
        try (var lock = new TableLock(erp, "stock")) {
            run = lock.block(feed);
            for (Rest.Answer refusal : List.of(rest.put(last, "{'value':9}"), rest.delete(last))) {
                assertThat(refusal.status()).isEqualTo(409);
                assertThat(refusal.body()).contains("Run " + run + " is running");
            }
            assertThat(kept()).isEqualTo(1);
        }
        assertThat(feed.outcome(run)).isEqualTo("succeeded");
        rest.put(last, "{'value':9}").ok();
        assertThat(kept()).isEqualTo(9);
    }

    @Test
    void anEmptyValueDoesNotEraseTheKeptOne() {
        keepLast(Feed.BUS);
        assertThat(rest.put(last, "{'value':''}").status()).isEqualTo(400);
        try (var browser = statePage()) {
            browser.press("Set value").confirm().sees("Give a value").shoot("state-empty");
        }
        assertThat(kept()).isEqualTo(1);
    }
}
