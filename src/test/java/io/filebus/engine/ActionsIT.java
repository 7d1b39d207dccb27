package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.TableLock;
import jakarta.json.JsonObject;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A record lists what can be done with its file, and nothing else can. */
class ActionsIT extends StockFeed {
    private static final List<String> ALL =
            List.of("retry", "load-anyway", "load-good-rows", "load-new-rows", "dismiss", "withdraw");

    /** The actions of the newest record of that name. Each must have an effect, and all others must be refused. */
    private List<String> actions(String file) {
        int id = feed.file(file).getInt("id");
        List<JsonObject> listed = record(id).getJsonArray("actions").getValuesAs(JsonObject.class);
        assertThat(listed)
                .allSatisfy(each -> assertThat(each.getString("effect")).isNotBlank());
        List<String> names =
                listed.stream().map(each -> each.getString("action")).toList();
        assertThat(names).isSubsetOf(ALL);
        ALL.stream()
                .filter(action -> !names.contains(action))
                .forEach(action ->
                        assertThat(act(id, action).status()).as(action).isEqualTo(409));
        return names;
    }

    @Test
    void eachStateHasItsActions() {
        project("", "append");
        load("a.csv", "1,1\n");
        assertThat(actions("a.csv")).containsExactly("withdraw");

        load("copy.csv", "1,1\n");
        assertThat(actions("copy.csv")).containsExactlyInAnyOrder("load-anyway", "dismiss");

        load("a.csv", "1,1\n");
        assertThat(actions("a.csv")).containsExactly("load-anyway");

        load("bad.csv", "2,2\n3,x\n4,4\n");
        assertThat(actions("bad.csv")).containsExactlyInAnyOrder("retry", "load-good-rows", "dismiss");

        load("wrong.csv", "5,5\n");
        succeeds(feed.act("wrong.csv", "withdraw"));
        assertThat(actions("wrong.csv")).containsExactly("retry");

        assertThat(stock()).containsExactly("1|1");
    }

    @Test
    void aGrownFileThatWasDismissedOffersItsNewRows() {
        project(IN_PLACE, "append");
        load("a.csv", "1,1\n");
        feed.append("a.csv", "2,x\n");
        feed.run();
        feed.act("a.csv", "dismiss").ok();

        assertThat(actions("a.csv")).contains("load-new-rows").doesNotContain("withdraw");
    }

    @Test
    void cancellingAQueuedActionLeavesTheRecordAsItWas() throws SQLException {
        project("", "append");
        load("a.csv", "1,1\n");
        load("copy.csv", "1,1\n");
        int id = feed.file("copy.csv").getInt("id");
        JsonObject before = record(id);
        feed.drop("b.csv", HEADER + "2,2\n");
        int run;
        try (var lock = new TableLock(erp, "stock")) {
            lock.block(feed);
            run = rest.post("/files/" + id + "/load-anyway", "").ok().json().getInt("id");
            rest.post("/runs/" + run + "/cancel", "").ok();
        }
        assertThat(feed.outcome(run)).isEqualTo("cancelled");
        feed.runWell();

        assertThat(record(id).getString("state")).isEqualTo("held");
        assertThat(record(id).getString("reason")).isEqualTo(before.getString("reason"));
        assertThat(record(id).getJsonArray("actions")).isEqualTo(before.getJsonArray("actions"));
        assertThat(stock()).containsExactly("1|1", "2|2");
    }

    @Test
    void theOpenRejectsAreThoseOfLoadedFilesThatAreNotCorrected() {
        project("'maxRejects':1", "append");
        load("refused.csv", "1,1\n2,x\n3,y\n4,4\n");
        load("withdrawn.csv", "5,5\n6,x\n7,7\n");
        succeeds(feed.act("withdrawn.csv", "withdraw"));
        int run = load("a.csv", "1,1\n2,two\n3,3\n").getInt("id");

        assertThat(openRejects()).hasSize(1);
        JsonObject reject = openRejects().getFirst();
        assertThat(reject)
                .containsAllEntriesOf(
                        rest.get("/runs/" + run + "/rejects").objects().getFirst());
        assertThat(reject.getInt("run")).isEqualTo(run);
        assertThat(reject.getString("file")).isEqualTo("a.csv");

        succeeds(replay(3, "'qty':'2'"));
        assertThat(openRejects()).isEmpty();
    }

    @Test
    void noActionStartsARunOfADeletedProject() {
        project("'maxRejects':1", "append");
        int run = load("a.csv", "1,1\n2,x\n3,3\n").getInt("id");
        int file = feed.file("a.csv").getInt("id");
        int reject = openRejects().getFirst().getInt("id");
        rest.delete(feed.path("")).ok();

        assertThat(record(file).getJsonArray("actions")).isEmpty();
        assertThat(act(file, "withdraw").status()).isEqualTo(409);
        assertThat(rest.post("/runs/" + run + "/replay", "{'rejects':[{'id':" + reject + ",'row':{'qty':'2'}}]}")
                        .status())
                .isEqualTo(409);

        assertThat(rest.get("/runs?project=" + feed.name()).array()).hasSize(1);
        assertThat(stock()).containsExactly("1|1", "3|3");
    }
}
