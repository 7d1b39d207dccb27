package io.filebus.security;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GuessesTest {
    private final Guesses guesses = new Guesses();
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");

    @Test
    void theWaitDoublesUpToAMinuteAndEarlyTriesDoNotLengthenIt() {
        List<Long> waits = new ArrayList<>();
        for (int i = 0; i < 13; i++) {
            Duration wait = guesses.begin("admin", "a", now);
            waits.add(wait.toSeconds());
            if (wait.isPositive()) {
                now = now.plus(wait);
                assertThat(guesses.begin("admin", "a", now.minusMillis(1))).isPositive();
                assertThat(guesses.begin("admin", "a", now)).isZero();
            }
        }
        assertThat(waits).containsExactly(0L, 0L, 0L, 0L, 0L, 1L, 2L, 4L, 8L, 16L, 32L, 60L, 60L);
    }

    @Test
    void guessesFromManyPlacesAreSlowedButDoNotHoldTheUserUpAtTheirOwn() {
        guesses.begin("admin", "desk", now);
        guesses.succeeded("admin", "desk");
        assertThat(IntStream.range(0, 100)
                        .filter(i -> guesses.begin("admin", "place" + i, now).isZero()))
                .hasSize(20);
        assertThat(guesses.begin("admin", "desk", now)).isZero();
    }

    @Test
    void oneGuessAtEachOfManyNamesIsSlowedButManyGoodLoginsAreNot() {
        for (int i = 0; i < 100; i++) {
            assertThat(guesses.begin("user" + i, "office", now)).isZero();
            guesses.succeeded("user" + i, "office");
        }
        assertThat(IntStream.range(0, 100)
                        .filter(i -> guesses.begin("name" + i, "a", now).isZero()))
                .hasSize(50);
    }
}
