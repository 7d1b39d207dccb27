package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.format.Samples;
import io.filebus.format.xlsx.Books;
import io.filebus.testing.Feed;
import io.filebus.testing.Rest;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A replay or a file's new rows leave each output as the whole corrected or grown file would. */
class AmendmentIT extends StockFeed {
    private static final String DELETED = "'maxRejects':1,'afterRead':{'action':'delete','holdSeconds':0}";
    private static final String UNIQUE =
            "'columns':[{'name':'id','type':'Integer','unique':true},{'name':'qty','type':'Integer'}]";
    private static final String ONCE = "{'name':'once','type':'distinct','from':'in','key':['id'],'columns':['id']}";

    @ParameterizedTest
    @CsvSource({
        "append, true, 1|1 2|2 3|3",
        "append, false, 1|1 2|2 3|3",
        "replace, true, 1|1 2|2 3|3",
        "replace, false, 1|1 2|2 3|3",
        "upsert, true, 1|1 2|2 3|3",
        "upsert, false, 1|1 2|2 3|3",
        "skipDuplicates, true, 1|1 2|2 3|3",
        "skipDuplicates, false, 1|1 2|2 3|3"
    })
    void goodRowsAndAReplayMakeTheWholeFile(String mode, boolean withLoadId, String expected) {
        project("", mode, withLoadId);
        load("a.csv", "1,1\n2,x\n3,3\n");
        succeeds(feed.act("a.csv", "load-good-rows"));
        assertThat(stock()).containsExactly("1|1", "3|3");

        succeeds(replay(3, "'qty':'2'"));

        assertThat(stock()).isEqualTo(rows(expected));
        assertThat(bus()).isEqualTo(rows(expected));
        assertThat(openRejects()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "append, true, 1|1 1|4 2|2 2|5 3|3",
        "append, false, 1|1 1|4 2|2 2|5 3|3",
        "replace, true, 1|1 1|4 2|2 2|5 3|3",
        "replace, false, 1|1 1|4 2|2 2|5 3|3",
        "upsert, true, 1|4 2|5 3|3",
        "upsert, false, 1|4 2|5 3|3",
        "skipDuplicates, true, 1|1 2|2 3|3"
    })
    void aReplayedRowHasItsLinesPlaceAmongRowsOfItsKey(String mode, boolean withLoadId, String expected) {
        project("'maxRejects':2", mode, withLoadId);
        load("a.csv", "1,1\n2,x\n2,5\n1,y\n3,3\n");

        succeeds(replay(3, "'qty':'2'"));
        succeeds(replay(5, "'qty':'4'"));

        assertThat(stock()).isEqualTo(rows(expected));
        assertThat(bus()).containsExactly("1|1", "1|4", "2|2", "2|5", "3|3");
    }

    @Test
    void withoutLoadIdsAReplayedRowDoesNotOverwriteOneThatMayBeOlder() {
        project("'maxRejects':1", "skipDuplicates", false);
        load("a.csv", "1,1\n2,x\n2,5\n");

        assertThat(replay(3, "'qty':'2'").json().getString("error")).contains("was not changed", "filebus_load_id");
        assertThat(stock()).containsExactly("1|1", "2|5");
        assertThat(bus()).containsExactly("1|1", "2|5");
    }

    @ParameterizedTest
    @CsvSource({
        "append, true, 1|1 2|2 2|5 3|3",
        "append, false, 1|1 2|2 2|5 3|3",
        "replace, true, 1|1 2|2 2|5 3|3",
        "replace, false, 1|1 2|2 2|5 3|3",
        "upsert, true, 1|1 2|5 3|3",
        "upsert, false, 1|1 2|5 3|3",
        "skipDuplicates, true, 1|1 2|2 3|3",
        "skipDuplicates, false, 1|1 2|2 3|3"
    })
    void newRowsMakeTheWholeGrownFile(String mode, boolean withLoadId, String expected) {
        project(IN_PLACE, mode, withLoadId);
        load("a.csv", "1,1\n2,2\n");
        grow("2,5\n3,3\n");

        assertThat(stock()).isEqualTo(rows(expected));
        assertThat(bus()).containsExactly("1|1", "2|2", "2|5", "3|3");
    }

    /** A file of the ids from 1 on. All have the quantity 1, but the id {@code odd} has 2. */
    private void save(String kind, int ids, int odd) throws IOException {
        List<String> lines = IntStream.rangeClosed(1, ids)
                .mapToObj(id -> id + (id == odd ? ",2" : ",1"))
                .toList();
        String csv = HEADER + String.join("\n", lines) + "\n";
        byte[] bytes = switch (kind) {
            case "xlsx" ->
                Books.book(Books.row("id", "qty")
                        + lines.stream()
                                .map(line -> Books.row(line.split(",", -1)))
                                .collect(Collectors.joining()));
            case "zip" -> Samples.zip(Map.of("a.csv", csv));
            case "json" ->
                lines.stream()
                        .map(line -> "{\"id\":" + line.replace(",", ",\"qty\":") + "}")
                        .collect(Collectors.joining(",", "[", "]"))
                        .getBytes(StandardCharsets.UTF_8);
            default -> (csv + "Total," + ids + "\n").getBytes(StandardCharsets.UTF_8);
        };
        feed.drop("a." + kind, bytes, Instant.now());
        feed.runWell();
    }

    @ParameterizedTest
    @ValueSource(strings = {"xlsx", "zip", "json", "csv"})
    void aFileThatIsSavedAgainWithMoreRowsAddsOnlyThose(String kind) throws IOException {
        project(kind.equals("csv") ? "'format':{'footerRows':1}" : "", "append");
        save(kind, 300, 0);
        save(kind, 302, 0);
        save(kind, 303, 0);
        assertThat(stock()).hasSize(303).doesNotHaveDuplicates();

        save(kind, 304, 290);
        assertThat(stock()).as("with another value in it, it is another file").hasSize(303 + 304);
    }

    @Test
    void aWorkbookThatIsSavedOverItselfWithMoreRowsIsHeld() throws IOException {
        project(IN_PLACE, "append");
        save("xlsx", 300, 0);
        save("xlsx", 302, 0);

        assertThat(state("a.xlsx")).isEqualTo("held");
        assertThat(reason("a.xlsx")).contains("It grew", "is gone or has changed");
        assertThat(stock()).hasSize(300);
    }

    private void grow(String rows) {
        feed.append("a.csv", rows);
        feed.runWell();
        assertThat(state("a.csv")).isEqualTo("loaded");
    }

    @ParameterizedTest
    @ValueSource(strings = {"append", "replace"})
    void aCorrectionStaysWhenItsFileGrows(String mode) {
        project(IN_PLACE + ",'maxRejects':1", mode);
        load("a.csv", "1,1\n2,x\n3,3\n");
        succeeds(replay(3, "'qty':'2'"));
        grow("4,4\n");

        assertThat(stock()).containsExactly("1|1", "2|2", "3|3", "4|4");
        assertThat(bus()).isEqualTo(stock());
        assertThat(openRejects()).isEmpty();
    }

    @Test
    void aQueueAndAWrittenFileGetOnlyTheAddedRows() {
        feed.manual(
                Feed.COLUMNS + ",'maxRejects':1," + IN_PLACE,
                Feed.table(connection, "stock", "'mode':'replace'"),
                "{'name':'send','type':'outputQueue','from':'in','queue':'" + feed.name() + "'}",
                "{'name':'write','type':'outputFile','from':'in','connection':'" + feed.name()
                        + "','folder':'out','fileName':'rows.csv'}");
        load("a.csv", "1,1\n2,x\n3,3\n");
        assertThat(server.receiveAll(feed.name())).hasSize(2);

        succeeds(replay(3, "'qty':'2'"));
        assertThat(server.receiveAll(feed.name())).containsExactly("{\"id\":2,\"qty\":2}");
        grow("4,4\n");
        assertThat(server.receiveAll(feed.name())).containsExactly("{\"id\":4,\"qty\":4}");

        assertThat(feed.tree()).containsExactly("a.csv", "out/rows-1.csv", "out/rows-2.csv", "out/rows.csv");
        Map.of("rows.csv", "1,1\n3,3\n", "rows-1.csv", "2,2\n", "rows-2.csv", "4,4\n")
                .forEach((name, rows) -> assertThat(feed.folder().resolve("out/" + name))
                        .content()
                        .isEqualToNormalizingNewlines(HEADER + rows));
        assertThat(stock()).containsExactly("1|1", "2|2", "3|3", "4|4");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theRejectOfADeletedFileIsAppendedFromItsStoredCells(boolean withLoadId) {
        project(DELETED, "append", withLoadId);
        load("a.csv", "1,1\n2,x\n3,3\n");
        feed.awaitTree();

        succeeds(replay(3, "'qty':'2'"));

        assertThat(stock()).containsExactly("1|1", "2|2", "3|3");
        assertThat(bus()).isEqualTo(stock());
    }

    @Test
    void aUniqueColumnNeedsTheFileForAReplay() {
        feed.manual(UNIQUE + "," + DELETED);
        isRefusedWithoutItsFile();
    }

    @Test
    void distinctNeedsTheFileForAReplay() {
        feed.manual(Feed.COLUMNS + "," + DELETED, Feed.BUS, ONCE, heads());
        isRefusedWithoutItsFile();
        assertThat(erp.rows("select id from heads order by id")).containsExactly("1", "3");
    }

    private void isRefusedWithoutItsFile() {
        load("a.csv", "1,1\n2,x\n3,3\n");
        feed.awaitTree();

        Rest.Answer refusal = replay(3, "'id':'1','qty':'2'");

        assertThat(refusal.status()).as(refusal.body()).isEqualTo(409);
        assertThat(bus()).containsExactly("1|1", "3|3");
        assertThat(openRejects()).hasSize(1);
    }

    private String heads() {
        return Feed.table(connection, "heads", "").replace("'from':'in'", "'from':'once'");
    }

    @Test
    void aRowThatWasNotUniqueLoadsOnlyWithAnotherKey() {
        feed.manual(UNIQUE + ",'maxRejects':1", Feed.BUS, Feed.table(connection, "stock", ""));
        load("a.csv", "1,1\n1,2\n3,3\n");

        assertThat(replay(3, "").ok().json().getString("status")).isEqualTo("failed");
        assertThat(stock()).containsExactly("1|1", "3|3");
        assertThat(bus()).isEqualTo(stock());
        assertThat(state("a.csv")).isEqualTo("loaded");

        succeeds(replay(3, "'id':'2'"));
        assertThat(stock()).containsExactly("1|1", "2|2", "3|3");
        assertThat(bus()).isEqualTo(stock());
    }

    @Test
    void aReplayedLineLeavesItsOrderOneHeader() {
        erp.execute(
                "create table heads (id bigint primary key)",
                "create table stock (id bigint not null references heads, qty bigint, primary key (id, qty))");
        feed.manual(Feed.COLUMNS + ",'maxRejects':2", ONCE, heads(), Feed.table(connection, "stock", ""));
        load("a.csv", "1,5\n1,x\n2,y\n3,7\n");

        succeeds(replay(3, "'qty':'6'"));
        assertThat(erp.rows("select id from heads order by id")).containsExactly("1", "3");
        succeeds(replay(4, "'qty':'8'"));

        assertThat(erp.rows("select id from heads order by id")).containsExactly("1", "2", "3");
        assertThat(stock()).containsExactly("1|5", "1|6", "2|8", "3|7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"upsert", "skipDuplicates"})
    void aLongerFileFollowsIntoAKeyedTableUnlessARowWasCutOff(String mode) {
        feed.manual(
                Feed.COLUMNS + "," + IN_PLACE, Feed.table(connection, "stock", "'mode':'" + mode + "','key':['id']"));
        load("a.csv", "1,1");
        feed.append("a.csv", "\n2,1");
        feed.runWell();
        assertThat(stock()).containsExactly("1|1", "2|1");

        feed.append("a.csv", "00\n");
        feed.runWell();
        assertThat(stock()).containsExactly("1|1", "2|100");
    }

    @Test
    void aCorrectionIsNotLaidOverAnotherFormat() {
        project("'maxRejects':1", "append");
        load("a.csv", "1,1\n2,x\n3,3\n");
        succeeds(replay(3, "'qty':'2'"));
        succeeds(feed.act("a.csv", "withdraw"));

        project("'maxRejects':2,'format':{'header':false}", "append");
        succeeds(feed.act("a.csv", "retry"));
        assertThat(stock()).containsExactly("1|1", "3|3");
    }

    @Test
    void theSendersCompletedRowTakesThePlaceOfItsCorrection() {
        project("'maxRejects':1," + IN_PLACE, "append");
        load("a.csv", "1,1\n2,-");
        succeeds(replay(3, "'qty':'0'"));

        for (String more : List.of("55\n", "3,3\n")) {
            grow(more);
        }

        assertThat(stock()).containsExactly("1|1", "2|-55", "3|3");
    }

    @Test
    void aControlTotalMayCountABadValueAsItWasSent() {
        feed.manual(
                "'columns':[{'name':'id','type':'Integer'},{'name':'qty','type':'Integer','min':0}],'maxRejects':1,'checks':[{'measure':'sum','column':'qty','footerField':2}]",
                Feed.table(connection, "stock", ""));
        load("a.csv", "1,10\n2,-5\nEND,5\n");
        succeeds(replay(3, "'qty':'5'"));
        succeeds(feed.act("a.csv", "withdraw"));
        assertThat(feed.act("a.csv", "load-good-rows").status())
                .as("it has no bad row left")
                .isEqualTo(409);

        succeeds(feed.act("a.csv", "retry"));

        assertThat(stock()).containsExactly("1|10", "2|5");
    }
}
