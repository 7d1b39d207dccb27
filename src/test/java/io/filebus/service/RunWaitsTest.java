package io.filebus.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.home.Environment;
import io.filebus.home.Home;
import io.filebus.home.Node;
import io.filebus.ledger.Run;
import io.filebus.store.RunStore;
import jakarta.json.JsonValue;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunWaitsTest {
    private static final RunView QUEUED = run(Run.Status.QUEUED);
    private static final RunReport ENDED = new RunReport(run(Run.Status.SUCCEEDED), List.of("a.csv"), List.of());

    private final RunWaits waits = new RunWaits();
    private boolean listFails;
    private boolean reportFails = true;

    private static RunView run(Run.Status status) {
        return new RunView(
                7,
                "orders",
                1,
                Run.Kind.LOAD,
                Run.Cause.MANUAL,
                "ann",
                status,
                0,
                0,
                0,
                0,
                0,
                JsonValue.EMPTY_JSON_OBJECT,
                JsonValue.EMPTY_JSON_OBJECT,
                null,
                null,
                null,
                Instant.EPOCH,
                null,
                null,
                null);
    }

    private void set(String field, Object value) throws IllegalAccessException {
        FieldUtils.writeField(waits, field, value, true);
    }

    private void lookAt(int second) throws IllegalAccessException {
        set("clock", Clock.fixed(Instant.ofEpochSecond(second), ZoneOffset.UTC));
        waits.look();
    }

    @BeforeEach
    void wire() throws IllegalAccessException {
        var options = new Node.Options(new Home(Path.of("home")), "localhost", 0, null, false);
        set("node", new Node(options, new Environment(Map.of()), "node", "store", "key", new JdbcDataSource()));
        // The test looks in place of the thread.
        set("started", true);
        set("runs", new RunStore() {
            @Override
            public List<Run> open() {
                if (listFails) {
                    throw new IllegalStateException("The store is away.");
                }
                return List.of();
            }
        });
        set("reports", new RunReports() {
            @Override
            RunReport of(long run) {
                if (reportFails) {
                    throw new IllegalStateException("The store is away.");
                }
                return ENDED;
            }
        });
        lookAt(0);
    }

    @Test
    void aWaitOutlastsAFailedReport() throws IllegalAccessException {
        var answer = waits.add(QUEUED, () -> false);
        lookAt(1);
        assertThat(answer).isNotDone();
        reportFails = false;
        lookAt(2);
        assertThat(answer).isCompletedWithValue(Optional.of(ENDED));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void givesUpWithTheRunInHand(boolean everyQueryFails) throws IllegalAccessException {
        listFails = everyQueryFails;
        var answer = waits.add(QUEUED, () -> false);
        lookAt(90);
        assertThat(answer).isNotDone();
        lookAt(91);
        assertThat(answer.getNow(Optional.empty()).map(RunReport::run)).contains(QUEUED);
    }
}
