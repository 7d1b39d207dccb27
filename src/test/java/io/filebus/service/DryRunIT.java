package io.filebus.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An edit is tried on archived files, and leaves no trace. */
class DryRunIT {
    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Feed feed = new Feed(server);

    private String project(String settings, String condition, String twice, String table) {
        return "{'operators':[" + feed.input(settings) + ","
                + "{'name':'some','type':'filter','from':'in','condition':'" + condition + "'},"
                + "{'name':'more','type':'computing','from':'some','columns':[" + twice + "]},"
                + "{'name':'keep','type':'outputBus','from':'more'}" + table + "]}";
    }

    private static String text(JsonValue json) {
        return json.toString().replace('"', '\'');
    }

    @Test
    void itShowsWhatWouldChangeInRowsRejectsAndValues() {
        Database erp = Postgres.shared().database();
        String twice = "{'name':'twice','expression':'qty * 2'}";
        String saved = project(Feed.COLUMNS, "id != 2", twice, "");
        feed.save(saved);
        feed.drop(
                "large.csv",
                IntStream.rangeClosed(1, 30_000)
                        .mapToObj(id -> id + ",1\n")
                        .collect(Collectors.joining("", "id,qty\n", "")));
        feed.run();
        feed.drop("refused.csv", "id,qty\n1,1\n3,x\n");
        feed.run();
        String traces = feed.ledger() + "" + feed.runs() + feed.tree()
                + rest.get(feed.path("/state")).body();

        assertThat(rest.post(feed.path("/dry-run"), saved).array())
                .hasSize(2)
                .noneMatch(file -> file.getBoolean("changed"));

        String edited = project(
                Feed.COLUMNS + ",'maxRejects':1",
                "id < 29000",
                "{'name':'twice','expression':'id == 20000 ? 7 : qty * 2'},{'name':'note','expression':'`new`'}",
                "," + Feed.table(rest.connect(erp), "stock", ""));
        List<JsonObject> files = rest.post(feed.path("/dry-run"), edited).array();

        JsonObject refused = files.getFirst();
        assertThat(refused.getJsonObject("saved").getString("refusal")).contains("1 bad row", "line 3");
        assertThat(text(refused.get("edited"))).contains("'refusal':null", "'accepted':1", "'rejected':1", "'raw':'x'");
        JsonArray outputs = files.getLast().getJsonArray("outputs");
        assertThat(text(outputs.getFirst()))
                .contains(
                        "'output':'keep'",
                        "'columns':['note is added.']",
                        "'same':28997",
                        "'changed':1",
                        "'added':1",
                        "'removed':1001",
                        "{'after':'7','before':'2','column':'twice','line':20001}");
        assertThat(outputs.getJsonObject(0).getJsonArray("samples")).hasSize(20);
        assertThat(text(outputs.getLast())).contains("'output':'stock'", "'added':30000");

        String checked =
                project(Feed.COLUMNS + ",'checks':[{'measure':'count','footerField':2}]", "id != 2", twice, "");
        assertThat(rest.post(feed.path("/dry-run"), checked)
                        .array()
                        .getLast()
                        .getJsonObject("edited")
                        .getString("refusal"))
                .contains("expected 1", "found 29999");
        assertThat(rest.post(feed.path("/dry-run?files=1"), edited).array()).hasSize(1);
        assertThat(rest.post(feed.path("/dry-run"), edited.replace("id < 29000", "nothing"))
                        .json()
                        .getString("field"))
                .startsWith("operators[1]");

        assertThat(feed.ledger() + "" + feed.runs() + feed.tree()
                        + rest.get(feed.path("/state")).body())
                .isEqualTo(traces);
        assertThat(erp.rows("select tablename from pg_tables where schemaname = 'public'"))
                .isEmpty();
    }
}
