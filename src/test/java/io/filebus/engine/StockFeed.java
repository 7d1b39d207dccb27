package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import jakarta.json.JsonObject;
import java.time.Instant;
import java.util.List;

/** A feed of {@code id,qty} files into the stored bus and the PostgreSQL table {@code stock}. Rows are written {@code id|qty}. */
abstract class StockFeed {
    static final String MONDAY = "2026-01-05T08:00:00Z";
    static final String TUESDAY = "2026-01-06T08:00:00Z";
    static final String HEADER = "id,qty\n";
    static final String IN_PLACE = "'afterRead':{'action':'none'}";

    final Server server = Server.shared();
    final Rest rest = server.rest();
    final Feed feed = new Feed(server);
    final Database erp = Postgres.shared().database();
    final String connection = rest.connect(erp);

    /** Filebus creates the table, so it has {@code filebus_load_id}. {@code input} holds more keys of the input. */
    void project(String input, String mode) {
        project(input, mode, true);
    }

    void project(String input, String mode, boolean withLoadId) {
        boolean keyed = mode.equals("upsert") || mode.equals("skipDuplicates");
        if (!withLoadId) {
            erp.execute("create table stock (id bigint" + (keyed ? " primary key" : "") + ", qty bigint)");
        }
        feed.manual(
                Feed.COLUMNS + (input.isEmpty() ? "" : "," + input),
                Feed.BUS,
                Feed.table(connection, "stock", "'mode':'" + mode + "'" + (keyed ? ",'key':['id']" : "")));
    }

    /** Drops a file, and returns the run that met it. */
    JsonObject load(String name, String rows) {
        return load(name, rows, Instant.now().toString());
    }

    JsonObject load(String name, String rows, String modified) {
        feed.drop(name, HEADER + rows, modified);
        return feed.run();
    }

    List<String> stock() {
        return erp.rows("select id, qty from stock order by id, qty");
    }

    /** Sorted, as {@link #stock} is. */
    List<String> bus() {
        return rest.get(feed.path("/rows")).objects().stream()
                .map(row -> row.getInt("id") + "|" + row.getInt("qty"))
                .sorted()
                .toList();
    }

    static List<String> rows(String spaced) {
        return List.of(spaced.split(" ", -1));
    }

    String state(String file) {
        return feed.file(file).getString("state");
    }

    String reason(String file) {
        return feed.file(file).getString("reason");
    }

    JsonObject record(int id) {
        return rest.get("/files/" + id).ok().json();
    }

    Rest.Answer act(int id, String action) {
        return rest.post("/files/" + id + "/" + action + "?wait=true", "");
    }

    static void succeeds(Rest.Answer answer) {
        assertThat(answer.ok().json().getString("status")).as(answer.body()).isEqualTo("succeeded");
    }

    List<JsonObject> openRejects() {
        return rest.get("/rejects?project=" + feed.name()).objects();
    }

    /** Replays the one open reject of that line, with these cells changed. The header is line 1. */
    Rest.Answer replay(int line, String cells) {
        List<JsonObject> found = openRejects().stream()
                .filter(each -> each.getInt("line") == line)
                .toList();
        assertThat(found).hasSize(1);
        return rest.post(
                "/runs/" + found.getFirst().getInt("run") + "/replay?wait=true",
                "{'rejects':[{'id':" + found.getFirst().getInt("id") + ",'row':{" + cells + "}}]}");
    }

    List<JsonObject> openIncidents(String kind) {
        return rest.get("/incidents/open").array().stream()
                .filter(each -> each.getString("project").equals(feed.name())
                        && each.getString("kind").equals(kind))
                .toList();
    }

    JsonObject awaitIncident(String kind) {
        return Feed.soon()
                .until(() -> openIncidents(kind), open -> !open.isEmpty())
                .getFirst();
    }

    void awaitNoIncident(String kind) {
        Feed.soon().until(() -> openIncidents(kind).isEmpty());
    }
}
