package io.filebus.project;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
    private static List<Instant> firings(String expression, String from, int count) {
        return new Schedule(new Trigger.Cron(expression, "Europe/Warsaw", null))
                .next(Instant.parse(from), count).stream()
                        .map(ZonedDateTime::toInstant)
                        .toList();
    }

    @Test
    void aDailyJobRunsOnceOnTheDayThatSkipsItsHour() {
        assertThat(firings("30 2 * * *", "2027-03-27T00:00:00Z", 3))
                .map(Instant::toString)
                .containsExactly("2027-03-27T01:30:00Z", "2027-03-28T01:30:00Z", "2027-03-29T00:30:00Z");
        assertThat(firings("30 2 * * *", "2027-03-28T01:10:00Z", 1))
                .map(Instant::toString)
                .containsExactly("2027-03-28T01:30:00Z");
    }

    @Test
    void aDailyJobRunsOnceOnTheDayThatRepeatsItsHour() {
        assertThat(firings("30 2 * * *", "2027-10-30T00:00:00Z", 3))
                .map(Instant::toString)
                .containsExactly("2027-10-30T00:30:00Z", "2027-10-31T00:30:00Z", "2027-11-01T01:30:00Z");
    }

    @ParameterizedTest
    @CsvSource({
        "*/15 * * * *, 2027-03-27T22:00:00Z",
        "*/15 * * * *, 2027-10-30T22:00:00Z",
        "0 */15 * * * ?, 2027-10-30T22:00:00Z"
    })
    void aQuarterHourlyJobHasNoGap(String expression, Instant from) {
        assertThat(firings(expression, from.toString(), 24))
                .isEqualTo(IntStream.rangeClosed(1, 24)
                        .mapToObj(quarter -> from.plus(Duration.ofMinutes(15L * quarter)))
                        .toList());
    }

    @Test
    void knowsWorkingDays() {
        assertThat(firings("0 7 * * MON-FRI", "2027-01-01T12:00:00Z", 1))
                .map(Instant::toString)
                .containsExactly("2027-01-04T06:00:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "often", "61 * * * *", "0 0 30 2 *"})
    void refusesWhatNeverFires(String expression) {
        assertThatThrownBy(() -> firings(expression, "2027-01-01T00:00:00Z", 1))
                .isInstanceOf(InvalidException.class)
                .hasMessageStartingWith("expression");
    }
}
