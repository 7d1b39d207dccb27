package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Feed;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Taking one file's orders back leaves the lines that other files gave to them. */
class RelatedTablesIT extends StockFeed {
    private void ordersAndLines(String mode, String onDelete) {
        erp.execute(
                "create table orders (id bigint primary key, qty bigint, filebus_load_id uuid)",
                "create table stock (id bigint references orders on delete " + onDelete
                        + ", qty bigint, filebus_load_id uuid)");
        feed.manual(
                Feed.COLUMNS + ",'supersede':true",
                "{'name':'heads','type':'filter','from':'in','condition':'qty < 100'}",
                Feed.table(connection, "orders", mode).replace("'from':'in'", "'from':'heads'"),
                Feed.table(connection, "stock", ""));
    }

    private List<String> orders() {
        return erp.rows("select id, qty from orders order by id");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cascade", "no action"})
    void anOrderPassesToTheNextFileThatHasIt(String onDelete) {
        ordersAndLines("'mode':'skipDuplicates','key':['id']", onDelete);
        load("a.csv", "1,1\n3,3\n", MONDAY);
        load("b.csv", "1,5\n1,6\n2,2\n", TUESDAY);

        load("a.csv", "1,4\n", MONDAY);
        assertThat(orders()).containsExactly("1|4", "2|2");
        assertThat(stock()).containsExactly("1|4", "1|5", "1|6", "2|2");

        succeeds(feed.act("a.csv", "withdraw"));
        assertThat(orders()).containsExactly("1|5", "2|2");
        assertThat(stock()).containsExactly("1|5", "1|6", "2|2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"cascade", "set null", "no action"})
    void anOrderThatOnlyOneFileHasStaysWhileAnotherHasItsLines(String onDelete) {
        ordersAndLines("", onDelete);
        load("a.csv", "1,1\n", MONDAY);
        load("b.csv", "1,100\n", TUESDAY);

        assertThat(record(feed.file("a.csv").getInt("id")).getJsonArray("actions"))
                .isEmpty();
        assertThat(feed.act("a.csv", "withdraw").body()).contains("other files gave to stock");
        assertThat(stock()).containsExactly("1|1", "1|100");

        succeeds(feed.act("b.csv", "withdraw"));
        succeeds(feed.act("a.csv", "withdraw"));
        assertThat(orders()).isEmpty();
    }
}
