package io.filebus.pickup;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Server;
import jakarta.json.JsonObject;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file whose first part was loaded while its writer paused ends as if it had been read whole. */
class FirstPartIT {
    private static final String CUT = "id,qty\n1,100\n2,1";
    private static final String IN_PLACE = "'afterRead':{'action':'none'}";

    private final Server server = Server.shared();
    private final Database erp = Postgres.shared().database();
    private final Feed feed = new Feed(server);

    private String stock(String more) {
        return Feed.table(server.rest().connect(erp), "stock", more);
    }

    private List<String> inStock() {
        return erp.rows("select id, qty from stock order by id");
    }

    /** Writes a file, and goes on with it once it has been loaded and is at the location. */
    private void pause(String first, String location, String rest) {
        feed.drop("a.csv", first);
        feed.awaitFile("a.csv", "loaded");
        Feed.soon().until(() -> feed.file("a.csv").getString("location").equals(location));
        feed.append(location, rest);
    }

    private String awaitReason(String state, String start) {
        return Feed.soon()
                .until(() -> feed.awaitFile("a.csv", state).getString("reason"), reason -> reason.startsWith(start));
    }

    private List<String> openIncidents() {
        return server.rest().get("/incidents/open").array().stream()
                .filter(incident -> incident.getString("project").equals(feed.name()))
                .map(incident -> incident.getString("kind"))
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCutValueGoesIfTheRestIsRefused(boolean inPlace) {
        feed.watched(Feed.COLUMNS + (inPlace ? "," + IN_PLACE : ""), Feed.BUS, stock(""));

        pause(CUT, inPlace ? "a.csv" : "processed/a.csv", "00\n3,y\n");

        assertThat(awaitReason("refused", "1 bad row")).contains("line 4");
        assertThat(inStock()).isEmpty();
        assertThat(feed.rows()).isEmpty();
        Feed.soon().untilAsserted(() -> assertThat(openIncidents()).containsExactly("refused"));
        feed.act("a.csv", "load-good-rows").ok();
        assertThat(inStock()).containsExactly("1|100", "2|100");
    }

    @Test
    void theRowsOfAFinishedFileStayIfMoreAreRefused() {
        feed.watched(Feed.COLUMNS + "," + IN_PLACE);

        pause("id,qty\n1,100\n", "a.csv", "2,y\n");

        assertThat(awaitReason("refused", "It grew")).contains("line 3");
        assertThat(feed.ids()).containsExactly(1);
    }

    @Test
    void aCutValueThatCannotBeWithdrawnIsNamedAndCanBeFixed() {
        feed.watched(Feed.COLUMNS, stock("'mode':'upsert','key':['id']"));

        pause(CUT, "processed/a.csv", "00\n3,y\n");

        assertThat(awaitReason("refused", "Run ")).contains("line 3 was cut off", "The first part stays", "line 4");
        feed.act("a.csv", "load-good-rows").ok();
        assertThat(inStock()).containsExactly("1|100", "2|100");
    }

    @Test
    void maxRejectsCountsTheWholeFile() {
        feed.watched(Feed.COLUMNS + ",'maxRejects':1");

        pause("id,qty\n1,100\n2,x\n", "processed/a.csv", "3,y\n4,100\n");

        assertThat(awaitReason("refused", "2 bad rows")).contains("maxRejects allows 1");
        assertThat(feed.rows()).isEmpty();
    }

    @Test
    void theTypesAreThoseOfTheWholeFile() {
        feed.watched("");

        pause("id,qty\n1,100\n", "processed/a.csv", "2,1.5\n");

        Feed.soon()
                .untilAsserted(
                        () -> assertThat(feed.rows()).containsExactly("{'id':1,'qty':100}", "{'id':2,'qty':1.5}"));
        feed.awaitTree("processed/a.csv");
        Feed.soon().untilAsserted(() -> assertThat(openIncidents()).isEmpty());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "id,q", "id,qty\n"})
    void noTableIsMadeFromAFileWithoutRows(String first) {
        feed.watched("", stock(""));

        pause(first, "processed/a.csv", "id,qty\n1,5\n".substring(first.length()));

        Feed.soon()
                .ignoreExceptions()
                .untilAsserted(() ->
                        assertThat(erp.rows("select id, qty + 1 from stock")).containsExactly("1|6"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.csv", "b.csv"})
    void aFileThatIsSentAgainLeavesNoRowTwice(String name) {
        feed.watched(Feed.COLUMNS + "," + IN_PLACE);
        feed.drop("a.csv", "id,qty\n1,1\n2,1\n3,1\n");
        feed.awaitFile("a.csv", "loaded");
        feed.drop(name, "id,qty\n1,1\n");
        Feed.soon().until(() -> feed.ids().size() == 4);

        feed.append(name, "2,1\n3,1\n");

        Feed.soon()
                .until(() -> feed.file(name)
                        .toString()
                        .contains(name.equals("a.csv") ? "A re-send" : "its rows would be doubled"));
        assertThat(feed.ids()).containsExactly(1, 2, 3);
    }

    @Test
    void theTableCanBeFixedAfterAQueueGotTheCutValue() {
        feed.watched(
                Feed.COLUMNS,
                stock(""),
                "{'name':'send','type':'outputQueue','from':'in','queue':'" + feed.name() + "'}");

        pause(CUT, "processed/a.csv", "00\n3,100\n");

        JsonObject held = feed.awaitFile("a.csv", "held");
        assertThat(held.getString("reason")).contains("line 3 was cut off");
        assertThat(server.rest().get("/files/" + held.getInt("id")).ok().body()).contains("keep the wrong one");
        feed.act("a.csv", "load-new-rows").ok();
        assertThat(inStock()).containsExactly("1|100", "2|100", "3|100");
        assertThat(server.receiveAll(feed.name()))
                .map(message -> message.replaceAll("\\D+", " ").strip())
                .containsExactly("1 100", "2 1", "2 100", "3 100");
    }

    @Test
    void aWithdrawnFileThatIsCompletedIsHeld() {
        feed.watched(Feed.COLUMNS).drop("a.csv", CUT);
        feed.awaitTree("processed/a.csv");
        feed.act("a.csv", "withdraw").ok();

        feed.append("processed/a.csv", "00\n");

        assertThat(awaitReason("held", "Its writer completed it")).contains("withdrawn");
        assertThat(feed.rows()).isEmpty();
    }

    @Test
    void aFileThatTheFirstPartSupersededComesBack() {
        feed.watched(Feed.COLUMNS + ",'supersede':true", stock("")).drop("a.csv", "id,qty\n7,7\n");
        feed.awaitTree("processed/a.csv");
        feed.drop("a.csv", CUT);
        feed.awaitTree("processed/a.csv", "processed/a-1.csv");

        feed.append("processed/a-1.csv", "00\n3,y\n");

        awaitReason("refused", "1 bad row");
        Feed.soon().untilAsserted(() -> assertThat(inStock()).containsExactly("7|7"));
    }

    @Test
    void aCompletionThatWasAlsoSentAgainLoadsOnce() {
        feed.watched(Feed.COLUMNS).drop("a.csv", CUT);
        feed.awaitTree("processed/a.csv");
        feed.drop("a.csv", CUT + "00\n");
        feed.awaitTree("processed/a.csv", "processed/a-1.csv");

        feed.append("processed/a.csv", "00\n");

        Feed.soon().until(() -> feed.ledger().toString().contains("A re-send"));
        assertThat(feed.rows()).containsExactly("{'id':1,'qty':100}", "{'id':2,'qty':100}");
    }

    @Test
    void laterFilesStayBehindItUnderStrictOrder() {
        feed.watched(Feed.COLUMNS + ",'strictOrder':true");
        pause(CUT, "processed/a.csv", "00\n3,y\n");
        feed.awaitFile("a.csv", "refused");

        feed.drop("b.csv", "id,qty\n9,9\n");

        awaitReason("refused", "1 bad row");
        Feed.soon().until(() -> feed.file("b.csv").toString().contains("a.csv"));
        assertThat(feed.rows()).isEmpty();
    }

    @Test
    void aFileThatIsReadOnEveryRunMayRepeatAnEarlierOne() {
        feed.manual(Feed.COLUMNS + ",'recognition':'parameter'");
        feed.drop("a.csv", CUT + "00\n");
        feed.run("{'in.path':'a.csv'}");
        feed.drop("b.csv", CUT);
        feed.run("{'in.path':'b.csv'}");

        feed.append("processed/b.csv", "00\n");

        Feed.soon().untilAsserted(() -> assertThat(feed.rows()).hasSize(4).allMatch(row -> row.endsWith(":100}")));
    }

    @Test
    void aResendWhoseFirstPartOverwroteNewerRowsIsHeld() {
        feed.watched(Feed.COLUMNS, stock("'mode':'upsert','key':['id']")).drop("a.csv", CUT + "00\n");
        feed.awaitTree("processed/a.csv");
        feed.drop("b.csv", "id,qty\n1,7\n2,7\n");
        feed.awaitTree("processed/a.csv", "processed/b.csv");
        feed.drop("a.csv", CUT);
        feed.awaitTree("processed/a.csv", "processed/b.csv", "processed/a-1.csv");

        feed.append("processed/a-1.csv", "00\n");

        assertThat(awaitReason("held", "A re-send")).contains("the newer file b.csv");
        feed.drop("b.csv", "id,qty\n1,7\n2,7\n");
        feed.awaitFile("b.csv", "skipped");
        feed.act("b.csv", "load-anyway").ok();
        assertThat(inStock()).containsExactly("1|7", "2|7");
    }

    @Test
    void theStepsInTheReasonFixATableWithoutLoadIds() {
        erp.execute("create table stock (id int, qty int)");
        feed.watched(Feed.COLUMNS, Feed.BUS, stock(""));
        pause(CUT, "processed/a.csv", "00\n3,100\n");
        assertThat(awaitReason("held", "Run ")).contains("line 3 was cut off", "partial withdrawal");

        server.rest()
                .post("/files/" + feed.ledger().getLast().getInt("id") + "/withdraw?partial=true&wait=true", "")
                .ok();
        erp.execute("delete from stock");
        feed.act("a.csv", "retry").ok();

        assertThat(inStock()).containsExactly("1|100", "2|100", "3|100");
        assertThat(feed.ids()).containsExactly(1, 2, 3);
    }

    @Test
    void aCorrectionOfTheFirstPartIsKept() {
        feed.watched(Feed.COLUMNS + ",'maxRejects':1").drop("a.csv", "id,qty\n1,x\n2,1");
        feed.awaitTree("processed/a.csv");
        JsonObject reject =
                server.rest().get("/rejects?project=" + feed.name()).objects().getFirst();
        server.rest()
                .post(
                        "/runs/" + reject.getInt("run") + "/replay?wait=true",
                        "{'rejects':[{'id':" + reject.getInt("id") + ",'row':{'qty':'100'}}]}")
                .ok();

        feed.append("processed/a.csv", "00\n3,y\n4,y\n");

        assertThat(awaitReason("refused", "2 bad rows")).contains("line 4");
        feed.act("a.csv", "load-good-rows").ok();
        assertThat(feed.rows()).containsExactly("{'id':1,'qty':100}", "{'id':2,'qty':100}");
    }
}
