package io.filebus.incident;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.filebus.testing.Feed;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Each kind of trouble opens an incident, which ends when it does. The tests mostly wait, so they do it together. */
class IncidentsIT {
    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Feed feed = new Feed(server);

    @AfterEach
    void stopWatching() {
        rest.delete(feed.path(""));
    }

    private void save(String watch) {
        feed.save(document(watch));
    }

    private String document(String watch) {
        return "{'enabled':true,'operators':[" + feed.input(Feed.COLUMNS) + "," + Feed.BUS + "]," + watch + "}";
    }

    private List<JsonObject> open() {
        return rest.get("/incidents/open").array().stream()
                .filter(each -> each.getString("project").equals(feed.name()))
                .toList();
    }

    private JsonObject await(String kind, String message) {
        return Feed.soon()
                .until(
                        this::open,
                        open -> open.size() == 1
                                && open.getFirst().getString("kind").equals(kind)
                                && open.getFirst().getString("message").contains(message))
                .getFirst();
    }

    private void awaitNone() {
        Feed.soon().until(() -> open().isEmpty());
    }

    /** A deadline that comes in a few seconds, and then not for a day. */
    private static String deadline() {
        LocalTime soon = LocalTime.now(ZoneId.of("Europe/Warsaw")).plusSeconds(8);
        return "'deadlines':[{'expression':'" + soon.getSecond() + " " + soon.getMinute() + " " + soon.getHour()
                + " * * *','zone':'Europe/Warsaw'}]";
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aFeedIsLateUntilItsFileComesButNotIfThatOnlyLiesUnread() {
        var unread = new Feed(server);
        unread.drop("a.csv", "id,qty\n1,1\n");
        unread.save(document(deadline()).replace(feed.name(), unread.name()));
        save(deadline() + ",'triggers':[{'type':'file'}]");

        await("late", "Europe/Warsaw");
        assertThat(rest.get("/deadlines").array())
                .filteredOn(each -> !each.isNull("lateSince"))
                .extracting(each -> each.getString("project"))
                .containsExactly(feed.name());
        unread.awaitFile("a.csv", "waiting");

        feed.drop("a.csv", "id,qty\n1,1\n");
        awaitNone();
        assertThat(rest.get("/incidents?project=" + unread.name()).array()).isEmpty();
        rest.delete(unread.path(""));
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aGapLastsUntilItIsFilledOrDismissed() {
        save("'sequences':[{'graceSeconds':0}],'triggers':[{'type':'file'}]");
        for (int number : List.of(8, 9, 12)) {
            feed.drop("stock_" + number + ".csv", "id,qty\n" + number + ",1\n");
        }
        await("gap", "Numbers 10 to 11 are missing");

        feed.drop("stock_10.csv", "id,qty\n10,1\n");
        JsonObject gap = await("gap", "Number 11 is missing");
        rest.post("/incidents/" + gap.getInt("id") + "/dismiss", "").ok();
        assertThat(open()).isEmpty();

        feed.drop("stock_14.csv", "id,qty\n14,1\n");
        assertThat(await("gap", "Number 13 is missing").getInt("count")).isEqualTo(1);
        feed.drop("stock_13.csv", "id,qty\n13,1\n");
        awaitNone();
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void refusedFilesShareAnIncidentUntilEachIsReplacedOrDismissed() {
        feed.manual(Feed.COLUMNS);
        for (String name : List.of("a.csv", "b.csv")) {
            feed.drop(name, "id,qty\n1," + name + "\n");
            feed.run();
        }
        assertThat(await("refused", "b.csv was refused. 1 bad row").getInt("count"))
                .isEqualTo(2);

        feed.act("b.csv", "dismiss").ok();
        await("refused", "a.csv");
        feed.drop("a.csv", "id,qty\n1,1\n");
        feed.runWell();
        awaitNone();
        assertThat(rest.get("/incidents?project=" + feed.name()).array()).hasSize(1);

        feed.drop("copy.csv", "id,qty\n1,1\n");
        feed.run();
        await("held", "The same bytes as a.csv");
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aFailedRunIsNoticedThoughTheNextSucceedsAtOnce() {
        feed.manual(Feed.COLUMNS + ",'recognition':'parameter'");
        feed.drop("a.csv", "id,qty\n1,1\n");
        feed.run("{'in.path':'absent.csv'}");
        feed.run("{'in.path':'a.csv'}");

        Feed.soon()
                .untilAsserted(() -> assertThat(
                                rest.get("/incidents?project=" + feed.name()).array())
                        .singleElement()
                        .satisfies(incident -> {
                            assertThat(incident.getString("message")).contains("failed", "absent.csv");
                            assertThat(incident.isNull("endedAt")).isFalse();
                        }));
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void anActionThatKeepsFailingIsStuck() throws IOException {
        feed.manual(Feed.COLUMNS + ",'mask':'*.csv'");
        Path obstacle = feed.drop("processed", "a file where the folder should be");
        feed.drop("a.csv", "id,qty\n1,1\n");
        feed.runWell();

        await("stuck", "a.csv");
        Files.delete(obstacle);
        awaitNone();
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void aFolderThatStaysAwayIsATriggersIncident() throws IOException {
        Files.delete(feed.folder());
        feed.watched("");

        await("trigger", "does not exist");
        Files.createDirectory(feed.folder());
        awaitNone();
    }

    @Test
    @Execution(ExecutionMode.CONCURRENT)
    void badSettingsAreNamed() {
        Rest.Answer refusal = rest.put(
                feed.path(""),
                document(
                        "'deadlines':[{'expression':'0 7 * * *','holidays':['25.12']},{'expression':'07:00'}],"
                                + "'sequences':[{'regex':'stock'},{'operator':'keep'}],'alertTo':['a@example.com\\r\\nBcc: b@example.com']"));

        assertThat(refusal.json().getJsonArray("errors").getValuesAs(JsonObject.class))
                .extracting(error -> error.getString("field"))
                .containsExactly(
                        "deadlines[0].holidays[0]",
                        "deadlines[1].expression",
                        "sequences[0].regex",
                        "sequences[1].operator",
                        "alertTo[0]");
    }
}
