package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What retention deletes, what it leaves, and what users are told afterwards. */
class RetentionIT {
    private static final String ALL = "{'rowDays':1e-9,'rejectDays':1e-9,'runDays':1e-9}";

    private final Server server = Server.shared();
    private final Rest rest = server.rest();

    private static String document(Feed feed, String retention, String settings, String output) {
        return "{'retention':" + retention + ",'operators':[" + feed.input(Feed.COLUMNS + settings) + "," + output
                + "]}";
    }

    @Test
    void aSettingThatWouldDeleteMoreThanItSaysIsRefused() {
        var feed = new Feed(server);
        Map.of(
                        "{'rowDays':0}",
                        "rowDays",
                        "{'runDays':9}",
                        "rowDays",
                        "{'runDays':9,'rowDays':9,'rejectDays':10}",
                        "rejectDays")
                .forEach((retention, key) -> assertThat(rest.put(feed.path(""), document(feed, retention, "", Feed.BUS))
                                .json()
                                .getString("field"))
                        .isEqualTo("retention." + key));
    }

    /** In one test, so that all share one wait for the chore. */
    @Test
    void onlyWhatIsSetAndOldGoesAndTheLedgerStillPreventsASecondLoad() {
        var young = new Feed(server);
        var unset = new Feed(server);
        var rowsOnly = new Feed(server);
        var all = new Feed(server);
        var superseding = new Feed(server);
        Database target = Postgres.shared().database();
        String settings = ",'maxRejects':1,'afterRead':{'action':'none'}";
        young.save(document(young, "{'rowDays':1,'rejectDays':1,'runDays':1}", settings, Feed.BUS));
        unset.manual(Feed.COLUMNS + settings);
        rowsOnly.save(document(rowsOnly, "{'rowDays':1e-9}", settings, Feed.BUS));
        all.save(document(all, ALL, settings, Feed.BUS));
        superseding.save(
                document(superseding, ALL, settings + ",'supersede':true", Feed.table(rest.connect(target), "t", "")));
        Map<Feed, String> runs = new HashMap<>();
        for (Feed feed : List.of(young, unset, rowsOnly, all, superseding)) {
            feed.drop("a.csv", "id,qty\n1,1\n2,x\n");
            runs.put(feed, "/runs/" + rest.post(feed.path("/runs"), "").json().getInt("id"));
            feed.awaitFile("a.csv", "loaded");
        }
        all.drop("bad.csv", "id,qty\nx,x\nx,x\n");
        int refusing = all.run().getInt("id");
        Feed.soon()
                .until(() -> rest.get("/runs/" + refusing + "/rejects").lines().isEmpty());
        Feed.soon()
                .until(() -> all.runs().size() == 1
                        && superseding.runs().isEmpty()
                        && rowsOnly.rows().isEmpty());

        for (Feed kept : List.of(young, unset)) {
            assertThat(kept.ids()).containsExactly(1);
            assertThat(rest.get(runs.get(kept) + "/rejects").lines()).hasSize(1);
        }
        assertThat(rest.get(runs.get(rowsOnly) + "/rejects").lines()).hasSize(1);
        Feed.soon().until(() -> rest.get(runs.get(rowsOnly)).body().contains("Retention has removed this run's rows"));
        assertThat(all.rows()).isEmpty();
        assertThat(all.runs().getFirst().getInt("id"))
                .as("a refused file keeps its run")
                .isEqualTo(refusing);
        assertThat(rest.get(runs.get(all)).body()).contains("retention has removed it");
        assertThat(all.act("a.csv", "withdraw").body()).contains("can no longer be withdrawn");

        all.drop("copy.csv", "id,qty\n1,1\n2,x\n");
        all.append("a.csv", "3,3\n");
        assertThat(all.run().getInt("rowsRead")).isEqualTo(1);
        assertThat(all.file("copy.csv").getString("state")).isEqualTo("held");

        superseding.drop("a.csv", "id,qty\n1,9\n");
        superseding.run();
        assertThat(superseding.file("a.csv").getString("reason")).contains("cannot be taken back");
        assertThat(target.rows("select qty from t")).containsExactly("1");
    }

    @Test
    void aCorrectionOutlastsItsReject() {
        var feed = new Feed(server);
        String settings = ",'maxRejects':1,'afterRead':{'action':'none'}";
        feed.manual(Feed.COLUMNS + settings).drop("a.csv", "id,qty\n1,secret\n");
        String run = "/runs/" + feed.runWell().getInt("id");
        int reject = rest.get(run + "/rejects").objects().getFirst().getInt("id");
        rest.post(run + "/replay?wait=true", "{'rejects':[{'id':" + reject + ",'row':{'qty':'1'}}]}")
                .ok();

        feed.save(document(feed, "{'rejectDays':1e-9}", settings, Feed.BUS));
        Feed.soon().until(() -> !rest.get(run + "/rejects").ok().body().contains("secret"));
        feed.append("a.csv", "2,2\n");
        feed.runWell();

        assertThat(feed.rows()).containsExactly("{'id':1,'qty':1}", "{'id':2,'qty':2}");
    }
}
