package io.filebus.incident;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.project.Sequence;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeriesTest {
    @ParameterizedTest
    @CsvSource({
        "1 2 3, ''",
        "8 9 10 10 9, ''",
        "1 5 3, 2-2 4-4",
        "1 5 3 2 4, ''",
        "5 3, ''",
        "998 999 000 001, ''",
        "998 999 001, ''",
        "997 002 998 997, 999-999 1-1",
        "1 999999999999999999, 2-999999999999999998"
    })
    void gapsAreTheNumbersLeftOut(String arrivals, String gaps) {
        String[] numbers = arrivals.split(" ", -1);
        var series = new Series("", numbers[0], List.of());
        for (String number : numbers) {
            series = series.with(number, Instant.EPOCH);
        }

        assertThat(series.gaps().stream()
                        .map(gap -> gap.from() + "-" + gap.to())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(gaps);
    }

    @Test
    void theNumberIsTheLastInTheNameUnlessARegexSaysOtherwise() {
        assertThat(new Numbering(new Sequence(null, null, null)).place("2026/s_20260302_017.csv"))
                .contains(new Numbering.Place("", "017"));
        assertThat(new Numbering(new Sequence(null, null, null)).place("2026/notes.csv"))
                .isEmpty();
        assertThat(new Numbering(new Sequence("(?<number>\\d+)_(?<series>\\d{8})", null, null))
                        .place("s_017_20260302.csv"))
                .contains(new Numbering.Place("20260302", "017"));
    }
}
