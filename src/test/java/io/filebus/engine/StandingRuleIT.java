package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Of the files of one name, the outputs hold the rows of those that are loaded, once each. */
class StandingRuleIT extends StockFeed {
    private static final String SUPERSEDE = "'supersede':true";

    @ParameterizedTest
    @ValueSource(strings = {"", SUPERSEDE})
    void aRefusedFileIsClosedWhenItsCorrectionLoads(String input) {
        project(input, "append");
        load("a.csv", "1,1\n2,x\n3,3\n", MONDAY);
        int refused = feed.file("a.csv").getInt("id");
        load("a.csv", "1,1\n2,2\n3,3\n", TUESDAY);

        assertThat(record(refused).getString("state")).isEqualTo("skipped");
        assertThat(record(refused).getString("reason")).contains("Replaced");
        assertThat(record(refused).getJsonArray("actions")).isEmpty();
        for (String action : List.of("retry", "load-good-rows", "load-anyway")) {
            assertThat(act(refused, action).status()).as(action).isEqualTo(409);
        }
        assertThat(stock()).containsExactly("1|1", "2|2", "3|3");
        assertThat(bus()).isEqualTo(stock());
    }

    @Test
    void aWithdrawnFileDoesNotLoadBesideItsCorrection() {
        project("", "append");
        load("a.csv", "1,9\n", MONDAY);
        int withdrawn = feed.file("a.csv").getInt("id");
        succeeds(act(withdrawn, "withdraw"));
        load("a.csv", "1,1\n", TUESDAY);

        assertThat(act(withdrawn, "retry").status()).isEqualTo(409);
        assertThat(stock()).containsExactly("1|1");
    }

    @ParameterizedTest
    @CsvSource({"append, false, held, 1|1 2|2", "append, true, loaded, 1|1", "replace, false, loaded, 1|1"})
    void earlierContentThatComesBackDoesNotDouble(String mode, boolean supersede, String state, String expected) {
        feed.manual(
                Feed.COLUMNS + ",'supersede':" + supersede, Feed.table(connection, "stock", "'mode':'" + mode + "'"));
        List.of("1,1\n", "2,2\n", "1,1\n").forEach(rows -> load("orders.csv", rows));

        assertThat(state("orders.csv")).isEqualTo(state);
        assertThat(stock()).isEqualTo(rows(expected));
    }

    @Test
    void aFileCannotSupersedeRowsInATableWithoutLoadIds() {
        project(SUPERSEDE, "append", false);
        load("a.csv", "1,1\n", MONDAY);

        theCorrectionIsHeld();
    }

    @Test
    void aFileCannotSupersedeRowsInADatabaseThatTheConnectionHasLeft() {
        project(SUPERSEDE, "append");
        load("a.csv", "1,1\n", MONDAY);
        Database other = Postgres.shared().database();
        other.execute("create table stock (id bigint, qty bigint, filebus_load_id uuid)");
        rest.put(
                        "/connections/" + connection,
                        "{'type':'database','url':'%s','user':'%s','password':'%s'}"
                                .formatted(other.url(), other.user(), other.password()))
                .ok();

        theCorrectionIsHeld();

        assertThat(other.rows("select id from stock")).isEmpty();
    }

    private void theCorrectionIsHeld() {
        load("a.csv", "2,2\n", TUESDAY);
        assertThat(feed.ledger()).extracting(file -> file.getString("state")).containsExactly("held", "loaded");
        assertThat(reason("a.csv")).contains("stock");
        assertThat(stock()).containsExactly("1|1");
        assertThat(bus()).isEqualTo(stock());
    }
}
