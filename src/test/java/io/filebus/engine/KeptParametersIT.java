package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Feed;
import org.junit.jupiter.api.Test;

/** A flow that keeps the last id that it has loaded, and may load only higher ones. */
class KeptParametersIT extends StockFeed {
    private void project(String condition) {
        feed.save(
                "{'parameters':[{'name':'last','type':'Integer','default':0}],'operators':["
                        + feed.input(Feed.COLUMNS + ",'supersede':true")
                        + ",{'name':'new','type':'filter','from':'in','condition':'" + condition + "'},"
                        + Feed.table(connection, "stock", "").replace("'from':'in'", "'from':'new'")
                        + ",{'name':'note','type':'outputParameters','from':'new','parameters':[{'name':'last','column':'id','keep':true}]}]}");
    }

    private int last() {
        return rest.get(feed.path("/state")).json().getJsonObject("parameters").getInt("last");
    }

    @Test
    void aWithdrawnFileLoadsItsRowsAgain() {
        project("id > last");
        load("a.csv", "1,1\n", MONDAY);
        load("b.csv", "1,1\n2,2\n", TUESDAY);
        assertThat(feed.act("a.csv", "withdraw").body()).contains("the newer file b.csv", "last");

        succeeds(feed.act("b.csv", "withdraw"));
        assertThat(last()).isEqualTo(1);
        succeeds(feed.act("b.csv", "retry"));

        assertThat(stock()).containsExactly("1|1", "2|2");
    }

    @Test
    void aCorrectedFileIsReadWithTheValueThatTheWrongOneFound() {
        project("id > last");
        load("a.csv", "1,1\n", MONDAY);
        load("b.csv", "1,1\n2,9\n", TUESDAY);
        load("b.csv", "1,1\n2,2\n", TUESDAY);

        assertThat(stock()).containsExactly("1|1", "2|2");
    }

    @Test
    void anOlderFileIsHeldWhereItsRowsDependOnTheValue() {
        project("id > last");
        load("b.csv", "9,9\n", TUESDAY);
        load("a.csv", "1,1\n", MONDAY);

        assertThat(state("a.csv")).isEqualTo("held");
        assertThat(reason("a.csv")).contains("b.csv", "kept parameter last");
    }

    @Test
    void anOlderFileDoesNotSetTheValueBack() {
        project("id > 0");
        load("b.csv", "9,9\n", TUESDAY);
        load("a.csv", "1,1\n", MONDAY);

        assertThat(stock()).containsExactly("1|1", "9|9");
        assertThat(last()).isEqualTo(9);
    }
}
