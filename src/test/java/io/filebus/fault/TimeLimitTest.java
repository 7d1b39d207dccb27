package io.filebus.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class TimeLimitTest {
    private final List<Runnable> hanging = new ArrayList<>();
    private final List<String> tooLate = new ArrayList<>();
    private boolean hangs;
    private long nanos;
    private final TimeLimit limit = new TimeLimit(
            Duration.ofMillis(1),
            call -> {
                if (hangs) {
                    hanging.add(call);
                    nanos += 10;
                } else {
                    call.run();
                }
            },
            () -> nanos);

    private String call(String server) throws TimeoutException {
        return limit.call(server, () -> "answer", tooLate::add);
    }

    private void timesOut(String server) {
        assertThatThrownBy(() -> call(server)).isInstanceOf(TimeoutException.class);
    }

    @Test
    void aCallThrowsItsOwnFault() {
        assertThatThrownBy(() -> limit.call(
                        "share",
                        () -> {
                            throw new IOException("gone");
                        },
                        late -> {}))
                .isInstanceOf(IOException.class);
    }

    @Test
    void whileACallHangsOthersToItsServerFailWithoutAThread() throws TimeoutException {
        hangs = true;
        timesOut("share");
        hangs = false;

        timesOut("share");
        assertThat(call("other")).isEqualTo("answer");

        hanging.getFirst().run();
        assertThat(tooLate).containsExactly("answer");
        assertThat(call("share")).isEqualTo("answer");
    }

    @Test
    void aLongOutageHoldsFewThreadsAndItsEndIsFoundThoughTheyNeverReturn() throws TimeoutException {
        hangs = true;
        for (; nanos < 10_000; nanos++) {
            timesOut("share");
        }
        assertThat(hanging).hasSizeBetween(2, 12);

        hangs = false;
        nanos *= 2;
        assertThat(call("share")).isEqualTo("answer");
    }
}
