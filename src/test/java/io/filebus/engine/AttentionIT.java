package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Feed;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A file that would lose rows is held, and one that loaded but needs a person opens an incident. */
class AttentionIT extends StockFeed {
    private static String many(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(id -> id + ",1\n").collect(Collectors.joining());
    }

    @Test
    void aSnapshotThatWasCutOffIsHeldUntilSomeoneAsksForIt() {
        project("", "replace");
        load("monday.csv", many(1000), MONDAY);
        load("tuesday.csv", many(2), TUESDAY);
        assertThat(state("tuesday.csv")).isEqualTo("held");
        assertThat(reason("tuesday.csv")).contains("maxShrink");
        assertThat(stock()).hasSize(1000);
        assertThat(bus()).hasSize(1000);

        succeeds(feed.act("tuesday.csv", "load-anyway"));

        assertThat(stock()).containsExactly("1|1", "2|1");
    }

    @ParameterizedTest
    @CsvSource({", 100, 50, loaded", ", 100, 49, held", ", 99, 1, loaded", "1, 100, 1, loaded", "0, 100, 99, held"})
    void aTableOfAHundredRowsMayShrinkByItsShare(String share, int before, int after, String state) {
        feed.manual(
                Feed.COLUMNS,
                Feed.table(connection, "stock", "'mode':'replace'" + (share == null ? "" : ",'maxShrink':" + share)));
        load("monday.csv", many(before), MONDAY);
        load("tuesday.csv", many(after), TUESDAY);

        assertThat(state("tuesday.csv")).isEqualTo(state);
        assertThat(stock()).hasSize(state.equals("held") ? before : after);
    }

    @Test
    void rowsThatTheTableDroppedAreTold() {
        project("", "append", false);
        erp.execute(
                "create function nothing() returns trigger language plpgsql as $$ begin return null; end $$",
                "create trigger discard_row before insert on stock for each row execute function nothing()");

        int run = load("a.csv", many(1000)).getInt("id");

        assertThat(stock()).isEmpty();
        assertThat(rest.get("/runs/" + run).json().getJsonArray("notes").toString())
                .contains("stock", "kept 0 of");
        awaitIncident("dropped");
    }

    @Test
    void rejectsNeedAttentionUntilAllAreReplayed() {
        project("'maxRejects':2", "append");
        load("a.csv", "1,1\n2,x\n3,y\n4,4\n");
        awaitIncident("rejects");

        succeeds(replay(3, "'qty':'2'"));
        assertThat(openIncidents("rejects")).hasSize(1);
        succeeds(replay(4, "'qty':'3'"));

        awaitNoIncident("rejects");
    }

    @Test
    void dismissingTheIncidentGivesUpTheRejectsThatGoodRowsLeft() {
        project("", "append");
        load("a.csv", "1,1\n2,x\n3,3\n");
        succeeds(feed.act("a.csv", "load-good-rows"));
        int incident = awaitIncident("rejects").getInt("id");
        assertThat(openRejects()).hasSize(1);

        rest.post("/incidents/" + incident + "/dismiss", "").ok();

        assertThat(openRejects()).isEmpty();
        assertThat(openIncidents("rejects")).isEmpty();
        assertThat(stock()).containsExactly("1|1", "3|3");
    }

    @Test
    void aSendersNewNodeNeedsAttention() {
        feed.manual("");
        feed.drop("monday.csv", "[{\"id\":1,\"qty\":1}]\n", MONDAY);
        feed.runWell();
        feed.drop("tuesday.csv", "[{\"id\":2,\"qty\":2,\"colour\":\"red\"}]\n", TUESDAY);
        feed.runWell();

        assertThat(awaitIncident("columns").getString("message")).contains("/colour");
    }

    @Test
    void aSendersNewColumnNeedsAttention() {
        feed.manual("");
        load("monday.csv", "1,1\n2,2\n", MONDAY);
        feed.drop("tuesday.csv", "id,qty,colour\n3,3,red\n4,4,blue\n", TUESDAY);
        feed.runWell();

        assertThat(awaitIncident("columns").getString("message")).contains("colour");
        assertThat(feed.rows()).hasSize(4).endsWith("{'id':4,'qty':4}");
    }
}
