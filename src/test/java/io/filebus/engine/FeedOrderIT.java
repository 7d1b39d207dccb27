package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The feed's order decides which file's rows a table has, whenever each file came or was mended. */
class FeedOrderIT extends StockFeed {
    @ParameterizedTest
    @CsvSource({
        "replace, true, 1|9 2|9",
        "replace, false, 1|9 2|9",
        "upsert, true, 1|9 2|9 3|3",
        "upsert, false, 1|9 2|9 3|3"
    })
    void mendingAnOlderFileLeavesTheNewerRows(String mode, boolean withLoadId, String expected) {
        project("", mode, withLoadId);
        load("monday.csv", "1,1\n2,x\n3,3\n", MONDAY);
        load("tuesday.csv", "1,9\n2,9\n", TUESDAY);

        succeeds(feed.act("monday.csv", "load-good-rows"));
        assertThat(stock()).isEqualTo(rows(expected));
        succeeds(replay(3, "'qty':'2'"));

        assertThat(stock()).isEqualTo(rows(expected));
        assertThat(bus()).containsExactly("1|1", "1|9", "2|2", "2|9", "3|3");
        assertThat(state("monday.csv")).isEqualTo("loaded");
    }

    @ParameterizedTest
    @CsvSource({
        "replace, true, 1|9 2|9",
        "replace, false, 1|9 2|9",
        "upsert, true, 1|9 2|9 3|3",
        "upsert, false, 1|9 2|9 3|3"
    })
    void aLateFileIsHeldAndThenLoadsInItsPlace(String mode, boolean withLoadId, String expected) {
        project("", mode, withLoadId);
        load("tuesday.csv", "1,9\n2,9\n", TUESDAY);
        load("monday.csv", "1,1\n3,3\n", MONDAY);
        assertThat(state("monday.csv")).isEqualTo("held");
        assertThat(stock()).containsExactly("1|9", "2|9");
        assertThat(bus()).isEqualTo(stock());

        succeeds(feed.act("monday.csv", "load-anyway"));

        assertThat(state("monday.csv")).isEqualTo("loaded");
        assertThat(stock()).isEqualTo(rows(expected));
        assertThat(bus()).containsExactly("1|1", "1|9", "2|9", "3|3");
    }

    @ParameterizedTest
    @CsvSource({"upsert, true", "upsert, false", "skipDuplicates, true", "skipDuplicates, false", "append, false"})
    void aLateFileWithOtherKeysLoads(String mode, boolean withLoadId) {
        project("", mode, withLoadId);
        load("tuesday.csv", "2,9\n", TUESDAY);
        load("monday.csv", "1,1\n", MONDAY);

        assertThat(state("monday.csv")).isEqualTo("loaded");
        assertThat(stock()).containsExactly("1|1", "2|9");
    }

    @Test
    void namesDecideWithNumbersAsNumbers() {
        project("'orderBy':'name'", "replace");
        feed.drop("stock-10.csv", HEADER + "10,1\n", MONDAY);
        load("stock-9.csv", "9,1\n", TUESDAY);
        assertThat(feed.ids()).containsExactly(9, 10);
        assertThat(stock()).containsExactly("10|1");

        load("stock-8.csv", "8,1\n");
        assertThat(state("stock-8.csv")).isEqualTo("held");
        assertThat(stock()).containsExactly("10|1");

        load("stock-11.csv", "11,1\n", "2025-01-01T00:00:00Z");
        assertThat(stock()).containsExactly("11|1");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void underSkipDuplicatesTheOlderRowWinsUntilItIsWithdrawn(boolean late) {
        project("", "skipDuplicates");
        if (!late) {
            load("monday.csv", "1,1\n3,3\n", MONDAY);
        }
        load("tuesday.csv", "1,9\n2,9\n", TUESDAY);
        if (late) {
            load("monday.csv", "1,1\n3,3\n", MONDAY);
        }
        assertThat(stock()).containsExactly("1|1", "2|9", "3|3");

        succeeds(feed.act("monday.csv", "withdraw"));

        assertThat(stock()).containsExactly("1|9", "2|9");
        assertThat(bus()).isEqualTo(stock());
    }

    @Test
    void aFileThatIsDatedInTheFutureDoesNotHoldTheLaterOnes() {
        project("", "replace");
        Instant ahead = Instant.now().plus(Duration.ofHours(2));
        feed.drop("b.csv", HEADER + "1,1\n", ahead.toString());
        load("a.csv", "2,2\n", ahead.plusSeconds(1).toString());
        assertThat(stock()).containsExactly("2|2");

        load("c.csv", "3,3\n");
        assertThat(stock()).containsExactly("3|3");
    }

    @Test
    void aLateFileFindsItsPlaceBeforeManyNewerOnes() {
        project("", "upsert");
        load("first.csv", "0,0\n", MONDAY);
        IntStream.rangeClosed(1, 1_100).forEach(id -> feed.drop(id + ".csv", HEADER + id + ",1\n"));
        feed.runWell();

        load("late.csv", "0,2\n1,2\n501,2\n1100,2\n2000,2\n", TUESDAY);
        succeeds(feed.act("late.csv", "load-anyway"));

        assertThat(erp.rows("select id from stock where qty = 2 order by id")).containsExactly("0", "2000");
    }
}
