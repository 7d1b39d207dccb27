package io.filebus.trigger;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import io.filebus.testing.Shell;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The projects that {@code --demo} installs, each as its description says. */
class ExamplesIT {
    private final Server server = Server.shared();
    private final Rest rest = server.rest();

    private List<String> rows(String project) {
        return rest.get("/projects/" + project + "/rows").lines();
    }

    private List<String> awaitRows(String project, int count) {
        return Feed.soon().until(() -> rows(project), rows -> rows.size() == count);
    }

    private List<String> run(String project, String parameters) {
        JsonObject run = rest.post("/projects/" + project + "/runs?wait=true", "{'parameters':" + parameters + "}")
                .ok()
                .json();
        assertThat(run.getString("status")).as("%s", run).isEqualTo("succeeded");
        return rest.get("/runs/" + run.getInt("id") + "/rows").lines();
    }

    @AfterEach
    void nothingHasFailed() throws IOException {
        try (Stream<Path> examples = Files.list(Path.of("examples"))) {
            for (Path example : examples.filter(Files::isDirectory).toList()) {
                assertThat(rest.get("/projects/" + example.getFileName() + "/runs?status=failed")
                                .array())
                        .isEmpty();
            }
        }
    }

    @Test
    void xmlOrdersAreFlattenedIntoTwoTables() {
        assertThat(awaitRows("order-lines", 3))
                .startsWith(
                        "{'order_id':7001,'ordered':'2026-03-02','customer':'Łąka i Syn','sku':'HNG-60','quantity':24,'price':3.45,'total':82.80}");

        String query = Server.unique("query");
        rest.put(
                        "/projects/" + query,
                        "{'operators':[{'name':'in','type':'inputSql','connection':'order-lines-db','sql':"
                                + "'select customer, count(*) as items from order_header h join order_line l on l.order_id = h.order_id group by customer order by 2'},"
                                + Feed.BUS + "]}")
                .ok();
        assertThat(run(query, "{}"))
                .containsExactly("{'customer':'Harbour Joinery','items':1}", "{'customer':'Łąka i Syn','items':2}");
    }

    @Test
    void theBookmarkGivesOneFileARun() {
        for (String hour : List.of("06", "07", "08")) {
            assertThat(run("readings", "{}")).hasSize(2).allMatch(row -> row.contains("T" + hour + ":00:00"));
        }
        assertThat(run("readings", "{}")).isEmpty();
        assertThat(rest.get("/projects/readings/state").body()).contains("ovens-0800.json");
        assertThat(server.files().resolve("readings/ovens-0600.json")).exists();
    }

    @Test
    void aLargeFixedWidthFileIsReadInOrder() throws IOException {
        assertThat(awaitRows("stock", 4))
                .contains("{'sku':'SHF-24','item':'Étagère, oak','quantity':0,'price':41.90,'counted':'2026-03-02'}");

        int count = 200_000;
        Files.write(
                server.files().resolve("stock/large.txt"),
                IntStream.range(0, count)
                        .mapToObj(n -> String.format(Locale.ROOT, "S%-7d%-16s%07d0000010020260303", n, "Écrou", n))
                        .toList());
        Feed.soon()
                .until(() ->
                        rest.get("/projects/stock/files?state=loaded").array().size() == 2);

        assertThat(rest.get("/projects/stock/rows?offset=4").objects().stream()
                        .mapToInt(row -> row.getInt("quantity"))
                        .toArray())
                .isEqualTo(IntStream.range(0, count).toArray());
    }

    @Test
    void parametersReachTheQueryAndTheExpressionByRestAndByMessage() {
        assertThat(run("customer-orders", "{'id':23,'since':'2026-03-01','vat':0.08}"))
                .containsExactly("{'id':2,'ordered':'2026-03-02','net':19.99,'gross':21.59}");

        server.send("customer-orders", "{\"id\": 24}");
        assertThat(awaitRows("customer-orders", 2))
                .endsWith("{'id':3,'ordered':'2026-03-02','net':250.00,'gross':307.50}");
    }

    @Test
    void aNotificationStartsThePostgresVariant(@TempDir Path folder) throws IOException {
        Path variant = Path.of("examples/customer-orders/postgres");
        Database sales = Postgres.shared().database();
        sales.execute(Files.readString(variant.resolve("sales.sql")));
        Path connection = Files.writeString(
                folder.resolve("sales.json"),
                Files.readString(variant.resolve("connections/sales.json"))
                        .replace("jdbc:postgresql://localhost/sales", sales.url()));
        Shell.Result imported = new Shell(server)
                .set("PASSWORD_SALES", sales.password())
                .run("import", variant.resolve("projects"), connection);
        assertThat(imported.status()).as(imported.err()).isZero();

        Feed.soon()
                .until(() -> !sales.rows(
                                "select 1 from pg_stat_activity where query like 'listen%customer_orders%' and state = 'idle'")
                        .isEmpty());
        sales.execute("select pg_notify('customer_orders', '{\"id\": 23}')");

        assertThat(awaitRows("customer-orders-notified", 2))
                .startsWith("{'id':1,'ordered':'2026-02-10','net':100.00,'gross':123.00}");
        rest.delete("/projects/customer-orders-notified").ok();
    }

    @Test
    void linesAreSplitAndReachAnOutsideClient() {
        awaitRows("production", 3);

        assertThat(server.receiveAll("production")).hasSize(3).startsWith("""
                {"file":"shift-20260302.csv","line":2,"order":"000051200117","step":"0020","good":315,"scrap":4}""");
    }
}
