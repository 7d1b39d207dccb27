package io.filebus.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class RemoteClockTest {
    private long nanos;
    private Instant remote = Instant.parse("2027-01-01T00:00:00Z");
    private Instant local = remote.plusSeconds(3600);
    private Duration answerTakes = Duration.ZERO;
    private boolean away;
    private int queries;
    private final RemoteClock clock = new RemoteClock(this::query, () -> nanos, () -> local, Runnable::run);

    private Instant query() {
        queries++;
        if (away) {
            throw new IllegalStateException("away");
        }
        Instant time = remote;
        pass(answerTakes);
        return time;
    }

    private void pass(Duration time) {
        nanos += time.toNanos();
        remote = remote.plus(time);
        local = local.plus(time);
    }

    /** The first reading starts a measurement if one is due, and the second has its result. */
    private Instant readTwice() {
        Instant unused = clock.instant();
        return clock.instant();
    }

    @Test
    void tellsTheRemoteTimeWithoutAskingForIt() {
        pass(Duration.ofSeconds(29));
        assertThat(readTwice()).isEqualTo(remote);
        assertThat(queries).isEqualTo(1);
    }

    @Test
    void followsARemoteClockThatWasSet() {
        remote = remote.minusSeconds(5);
        pass(Duration.ofSeconds(30));
        assertThat(readTwice()).isEqualTo(remote);
    }

    @Test
    void aSlowAnswerDoesNotMoveIt() {
        answerTakes = Duration.ofSeconds(8);
        pass(Duration.ofSeconds(30));
        assertThat(readTwice()).isEqualTo(remote);
    }

    @Test
    void goesOnWhileTheRemoteClockIsAway() {
        away = true;
        pass(Duration.ofMinutes(10));
        assertThat(readTwice()).isEqualTo(remote);
        assertThat(queries).isEqualTo(2);
    }

    @Test
    void measuresAgainAfterTheMachineWasSuspended() {
        pass(Duration.ofSeconds(1));
        remote = remote.plusSeconds(600);
        local = local.plusSeconds(600);
        assertThat(readTwice()).isEqualTo(remote);
    }
}
