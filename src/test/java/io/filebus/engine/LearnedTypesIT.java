package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Feed;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The first file has only ids that look like numbers. */
class LearnedTypesIT extends StockFeed {
    private static final String UPSERT = "'mode':'upsert','key':['id']";

    private void textTable(String input) {
        erp.execute("create table if not exists stock (id text primary key, qty bigint)");
        feed.manual(input, Feed.BUS, Feed.table(connection, "stock", UPSERT));
    }

    @Test
    void aTextColumnGetsTheTextAsWritten() {
        textTable("");
        load("a.csv", "902,1\n+5,2\n", MONDAY);
        load("b.csv", "00902,3\nA7,4\nNA,5\n", TUESDAY);

        assertThat(stock()).containsExactlyInAnyOrder("902|1", "+5|2", "00902|3", "A7|4", "NA|5");
        assertThat(feed.rows()).contains("{'id':'00902','qty':3}");
        assertThat(rest.post(feed.path("/dry-run"), rest.get(feed.path("")).body())
                        .ok()
                        .body())
                .contains("\"refusal\":null")
                .doesNotContain("leading zeros");
    }

    @Test
    void aTypeThatWasLearnedBeforeTheTableWasThereGivesWay() {
        feed.manual("");
        load("a.csv", "902,1\n", MONDAY);
        textTable("");
        load("b.csv", "902,2\n00902,3\n", TUESDAY);

        assertThat(stock()).containsExactlyInAnyOrder("902|2", "00902|3");
    }

    @Test
    void aReplayAndNewRowsKeepTheText() {
        textTable("'maxRejects':1," + IN_PLACE);
        load("a.csv", "902,1\n", MONDAY);
        load("b.csv", "00902,2\n0902,x\n", TUESDAY);

        succeeds(replay(3, "'qty':'3'"));
        feed.append("b.csv", "000902,4\n");
        feed.runWell();

        assertThat(stock()).containsExactlyInAnyOrder("902|1", "00902|2", "0902|3", "000902|4");
    }

    @Test
    void aReplayWithoutItsFileKeepsTheText() throws IOException {
        erp.execute("create table stock (id text, qty bigint)");
        feed.manual("'maxRejects':1", Feed.table(connection, "stock", ""));
        load("a.csv", "902,1\n", MONDAY);
        load("b.csv", "903,2\n0902,x\n", TUESDAY);
        Files.delete(feed.folder().resolve("processed/b.csv"));

        succeeds(replay(3, "'qty':'3'"));

        assertThat(stock()).containsExactlyInAnyOrder("902|1", "903|2", "0902|3");
    }

    @Test
    void totalsAreStillLeftOutOfATableOfText() {
        erp.execute("create table stock (id text, qty text)");
        feed.manual("", Feed.table(connection, "stock", ""));
        load("a.csv", "A,1.50\nB,2.25\nTotal,3.75\n", MONDAY);
        load("b.csv", "C,+4.00\nD,1.00\nTotal,5.00\n", TUESDAY);

        assertThat(stock()).containsExactly("A|1.50", "B|2.25", "C|+4.00", "D|1.00");
    }

    @Test
    void aColumnThatAnExpressionUsesKeepsItsTypeAndIsChecked() {
        erp.execute("create table stock (id text, qty bigint)");
        feed.manual(
                "",
                "{'name':'high','type':'filter','from':'in','condition':'id > 100'}",
                Feed.table(connection, "stock", "").replace("'in'", "'high'"));
        load("a.csv", "902,1\n99,2\n", MONDAY);
        load("b.csv", "00902,3\n", TUESDAY);

        assertThat(stock()).containsExactly("902|1");
        assertThat(reason("b.csv")).contains("Line 2", "00902", "String");
    }

    @Test
    void aLearnedIntegerGivesWayToANumericColumnAlsoInAReplayAndNewRows() {
        erp.execute("create table stock (id integer primary key, qty numeric(9, 2))");
        feed.manual("'maxRejects':1," + IN_PLACE, Feed.table(connection, "stock", UPSERT));
        load("a.csv", "12,1\n", MONDAY);
        load("b.csv", "01,10.50\n02,x\n", TUESDAY);

        succeeds(replay(3, "'qty':'2.25'"));
        feed.append("b.csv", "03,0.75\n");
        feed.runWell();

        assertThat(stock()).containsExactlyInAnyOrder("12|1.00", "1|10.50", "2|2.25", "3|0.75");
    }

    @Test
    void newRowsAndADryRunTakeTheZerosThatTheLoadTook() {
        erp.execute("create table stock (id integer, qty bigint)");
        feed.manual(IN_PLACE, Feed.table(connection, "stock", ""));
        load("a.csv", "12,1\n", MONDAY);
        load("b.csv", "01,2\n", TUESDAY);
        feed.append("b.csv", "02,3\n");
        feed.runWell();

        assertThat(stock()).containsExactlyInAnyOrder("12|1", "1|2", "2|3");
        assertThat(rest.post(feed.path("/dry-run"), rest.get(feed.path("")).body())
                        .ok()
                        .body())
                .contains("b.csv")
                .doesNotContain("leading zeros");
    }

    @Test
    void aLearnedIntegerThatIsAlsoWrittenToAFileTakesFractionsButKeepsItsCheck() {
        erp.execute("create table stock (id text, qty numeric(9, 2))");
        feed.manual(
                "",
                Feed.table(connection, "stock", ""),
                "{'name':'out','type':'outputFile','from':'in','connection':'" + feed.name()
                        + "','folder':'out','fileName':'${fileName}.csv'}");
        load("a.csv", "A,1\n", MONDAY);
        load("b.csv", "B,10.50\n", TUESDAY);
        load("c.csv", "C,007\n", TUESDAY);

        assertThat(stock()).containsExactly("A|1.00", "B|10.50");
        assertThat(reason("c.csv")).contains("leading zeros");
    }

    @Test
    void aColumnThatWasEmptyAtFirstGivesWayToADateColumn() {
        erp.execute("create table stock (id text, qty date)");
        feed.manual("", Feed.table(connection, "stock", ""));
        load("a.csv", "A,\n", MONDAY);
        load("b.csv", "B,31.03.2026\n", TUESDAY);

        assertThat(stock()).contains("B|2026-03-31").hasSize(2);
    }

    @Test
    void aTableThatWasCreatedForNumbersLosesNoZeros() {
        feed.manual("", Feed.table(connection, "stock", UPSERT));
        load("a.csv", "902,1\n", MONDAY);
        load("b.csv", "7,2\n00902,3\n", TUESDAY);

        assertThat(state("b.csv")).isEqualTo("refused");
        assertThat(reason("b.csv")).contains("Line 3", "00902", "String");
        assertThat(stock()).containsExactly("902|1");
    }

    @Test
    void norDoesItWhenBothFilesComeAtOnce() {
        feed.manual("", Feed.table(connection, "stock", UPSERT));
        feed.drop("a.csv", HEADER + "902,1\n", MONDAY);
        load("b.csv", "00902,3\n", TUESDAY);

        assertThat(reason("b.csv")).contains("00902", "leading zeros");
        assertThat(stock()).containsExactly("902|1");
    }

    @Test
    void aStatedTypeHolds() {
        textTable(Feed.COLUMNS);
        load("a.csv", "902,1\n", MONDAY);
        load("b.csv", "00902,3\n", TUESDAY);

        assertThat(stock()).containsExactly("902|3");
    }

    @Test
    void aTypeThatTheCatalogFoundIsNotStated() {
        feed.drop("a.csv", HEADER + "902,1\n", MONDAY);
        JsonObject plan = rest.post("/catalog/suggest", "{'connection':'" + feed.name() + "','file':'a.csv'}")
                .ok()
                .json();
        textTable("'columns':" + plan.get("columns"));
        load("b.csv", "00902,3\n", TUESDAY);

        assertThat(stock()).containsExactlyInAnyOrder("902|1", "00902|3");
    }

    @Test
    void aDateInATextKeyHasOneSpelling() {
        textTable("");
        load("a.csv", "31.03.2026,1\n", MONDAY);
        load("b.csv", "2026-03-31,2\n", TUESDAY);
        assertThat(stock()).containsExactly("2026-03-31|2");
    }

    @Test
    void aNumberColumnOfTheTableTakesPaddedNumbers() {
        erp.execute("create table stock (id int, qty bigint, filebus_load_id uuid)");
        feed.manual("", Feed.table(connection, "stock", ""));
        load("a.csv", "01,1\n12,2\n", MONDAY);
        assertThat(stock()).containsExactly("1|1", "12|2");
    }

    @Test
    void aNullWordThatAPersonAddedHoldsInATextColumn() {
        erp.execute("create table stock (id text, qty bigint)");
        feed.manual(
                "'columns':[{'name':'id','type':'Integer','detected':true,'nullWords':['NA','-1']},{'name':'qty'}]",
                Feed.table(connection, "stock", ""));
        load("a.csv", "-1,1\nNA,2\n", MONDAY);
        assertThat(erp.rows("select coalesce(id, 'null') from stock order by qty"))
                .containsExactly("null", "NA");
    }

    @ParameterizedTest
    @ValueSource(strings = {"upsert", "skipDuplicates"})
    void aTextKeyThatWasFilledFromNumbersKeepsTheirForm(String mode) {
        String table = Feed.table(connection, "stock", "'mode':'" + mode + "','key':['id']");
        filledFromNumbers("\"1,50\",1\n+5,1\n\"1.234,5\",1\n417,1\n", table);
        feed.manual("", table);
        load("b.csv", "\"1,50\",2\n+5,2\n\"1.234,5\",2\n00417,3\nA7,3\n12E3,3\n", TUESDAY);

        String qty = mode.equals("upsert") ? "|2" : "|1";
        List<String> expected = List.of("1.50" + qty, "5" + qty, "1234.5" + qty, "417|1", "00417|3", "A7|3", "12E3|3");
        assertThat(stock()).containsExactlyInAnyOrderElementsOf(expected);

        // After an edit of the layout, these keys alone are detected as text.
        feed.manual("'format':{'encoding':'UTF-8'}", table);
        load("c.csv", "+5,2\n00417,3\nA7,3\n", TUESDAY);
        load("d.csv", "+5,2\n\"1,50\",2\n", TUESDAY);
        assertThat(state("c.csv") + " " + state("d.csv")).isEqualTo("loaded loaded");
        assertThat(stock()).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void aReplayAndNewRowsKeepThatForm() {
        filledFromNumbers("+5,1\n+6,1\n+7,1\n", Feed.table(connection, "stock", UPSERT));
        textTable("'maxRejects':1," + IN_PLACE);
        load("b.csv", "+5,2\n+6,x\n06,2\n", TUESDAY);
        succeeds(replay(3, "'qty':'3'"));
        feed.append("b.csv", "+7,4\n");
        feed.runWell();

        assertThat(stock()).containsExactlyInAnyOrder("5|2", "6|3", "06|2", "7|4");
    }

    @Test
    void aTextKeyThatWasLoadedAsWrittenStaysSo() {
        textTable("'maxRejects':1,'columns':[{'name':'id','type':'Integer','detected':true},{'name':'qty'}]");
        load("a.csv", "+5,1\n5,2\n", MONDAY);
        load("b.csv", "+5,3\n+6,x\n", TUESDAY);
        succeeds(replay(3, "'qty':'4'"));

        assertThat(stock()).containsExactlyInAnyOrder("+5|3", "5|2", "+6|4");
    }

    /** As 0.1.0 filled every text column. A written file makes the column keep its type. */
    private void filledFromNumbers(String rows, String table) {
        erp.execute("create table stock (id text primary key, qty bigint)");
        feed.manual(
                "",
                table,
                "{'name':'out','type':'outputFile','from':'in','connection':'" + feed.name()
                        + "','folder':'out','fileName':'${fileName}.csv'}");
        load("a.csv", rows, MONDAY);
    }

    @ParameterizedTest
    @ValueSource(strings = {",'type':'String'", ""})
    void textLosesNoZerosInATableThatWasCreatedForNumbers(String type) {
        feed.manual("", Feed.table(connection, "stock", UPSERT));
        load("a.csv", "417,1\n", MONDAY);
        feed.manual("'columns':[{'name':'id'" + type + "},{'name':'qty'}]", Feed.table(connection, "stock", UPSERT));
        load("b.csv", "00417,2\n", TUESDAY);
        load("c.csv", "418,3\n0,4\n", TUESDAY);

        assertThat(reason("b.csv")).contains("id", "00417", "leading zeros");
        assertThat(stock()).containsExactly("0|4", "417|1", "418|3");
    }
}
