package io.filebus.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProbeTest {
    private final AtomicLong nanos = new AtomicLong();

    @Test
    void aResultThatIsNotRenewedStopsCounting() {
        var probe = new Probe("store", () -> "H2", nanos::get);
        assertThat(probe.check().up()).isFalse();

        probe.run();
        nanos.addAndGet(Duration.ofSeconds(20).toNanos());
        assertThat(probe.check()).isEqualTo(new Health.Check("store", true, "H2"));

        nanos.addAndGet(Duration.ofSeconds(1).toNanos());
        assertThat(probe.check()).isEqualTo(new Health.Check("store", false, "It has not answered for 21 s."));

        probe.run();
        assertThat(probe.check().up()).isTrue();
    }

    @Test
    void aFailureIsDownWithItsReason() {
        var refused = new Probe(
                "store",
                () -> {
                    throw new SQLException("read-only");
                },
                nanos::get);
        var starved = new Probe(
                "store",
                () -> {
                    throw new OutOfMemoryError();
                },
                nanos::get);

        refused.run();
        starved.run();

        assertThat(refused.check()).isEqualTo(new Health.Check("store", false, "read-only"));
        assertThat(starved.check().detail()).contains("out of memory");
    }
}
