package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.format.Samples;
import io.filebus.testing.Feed;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A file is one unit over all the inputs that read it, and each file and zip entry is read by its own values. */
class WholeFileIT extends StockFeed {
    private static final String ID_AND_QTY = "'format':{'type':'xml','rowPath':'/doc/line'}," + Feed.COLUMNS;

    private String secondInput(String name, String settings) {
        return feed.input(settings).replace("'name':'in'", "'name':'" + name + "'");
    }

    private String table(String name, String from, String more) {
        return Feed.table(connection, name, more).replace("'from':'in'", "'from':'" + from + "'");
    }

    private static String line(int id) {
        return "<line><id>" + id + "</id><qty>" + id + "</qty></line>\n";
    }

    private void linesAndPayments(String amountType) {
        feed.manual(
                ID_AND_QTY,
                Feed.BUS,
                table("stock", "in", ""),
                secondInput(
                        "pay",
                        "'format':{'type':'xml','rowPath':'/doc/payment'},'columns':[{'name':'amount','type':'"
                                + amountType + "'}]"),
                table("payments", "pay", ""));
    }

    @ParameterizedTest
    @CsvSource({"in, retry, 5 6.5", "pay, retry, 5 6.5", "in, load-good-rows, 5", "pay, load-good-rows, 5"})
    void twoInputsAreRefusedAndMendedTogether(String operator, String action, String payments) {
        erp.execute("create table stock (id bigint, qty bigint)", "create table payments (amount numeric)");
        linesAndPayments("Integer");
        feed.drop(
                "a.xml",
                "<doc>\n" + line(1) + line(2)
                        + "<payment><amount>5</amount></payment>\n<payment><amount>6.5</amount></payment>\n</doc>\n");

        assertThat(feed.run().getString("status")).isEqualTo("failed");

        assertThat(states()).containsExactlyInAnyOrder("in refused", "pay refused");
        assertThat(stock()).isEmpty();
        assertThat(bus()).isEmpty();
        assertThat(erp.rows("select amount from payments")).isEmpty();
        feed.awaitTree("failed/a.xml", "failed/a.xml.reason.txt");

        if (action.equals("retry")) {
            linesAndPayments("Decimal");
        }
        JsonObject chosen = feed.ledger().stream()
                .filter(file -> file.getString("operator").equals(operator))
                .findFirst()
                .orElseThrow();
        succeeds(act(chosen.getInt("id"), action));

        assertThat(states()).containsExactlyInAnyOrder("in loaded", "pay loaded");
        assertThat(stock()).containsExactly("1|1", "2|2");
        assertThat(bus()).isEqualTo(stock());
        assertThat(erp.rows("select amount::float8 from payments order by 1")).isEqualTo(rows(payments));
        feed.awaitTree("processed/a.xml");
    }

    private List<String> states() {
        return feed.ledger().stream()
                .map(file -> file.getString("operator") + " " + file.getString("state"))
                .toList();
    }

    @Test
    void eachFileIsStampedWithItsOwnTitle() {
        feed.save("""
                {'parameters':[{'name':'day','type':'String'}],
                 'operators':[%s,
                   {'name':'note','type':'outputParameters','from':'title','parameters':[{'name':'day'}]},
                   %s,
                   {'name':'stamped','type':'computing','from':'in','columns':[{'name':'stamp','expression':'day'}]},
                   %s]}""".formatted(
                        secondInput(
                                "title",
                                "'format':{'type':'xml','rowPath':'/doc/title'},'columns':[{'name':'day','type':'String'}]"),
                        feed.input(ID_AND_QTY),
                        table("stock", "stamped", "")));
        feed.drop("a.xml", "<doc>\n<title><day>Monday</day></title>\n" + line(1) + "</doc>\n", MONDAY);
        feed.drop("b.xml", "<doc>\n<title><day>Tuesday</day></title>\n" + line(2) + "</doc>\n", TUESDAY);

        feed.runWell();

        assertThat(erp.rows("select id, stamp from stock order by id")).containsExactly("1|Monday", "2|Tuesday");
    }

    @Test
    void theLinesOfEachZipEntryAreSplitByItsOwnHeader() throws IOException {
        feed.manual(
                "'emission':'line','format':{'type':'csv','delimiter':',','header':true}",
                "{'name':'split','type':'transformer','from':'in'," + Feed.COLUMNS + "}",
                table("stock", "split", "'columns':['id','qty']"));
        feed.drop(
                "both.zip",
                Samples.zip(new TreeMap<>(Map.of("a.csv", "id,qty\n1,10\n", "b.csv", "qty,id\n20,2\n"))),
                Instant.now());

        feed.runWell();

        assertThat(stock()).containsExactly("1|10", "2|20");
    }
}
