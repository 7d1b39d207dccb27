package io.filebus.engine.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.ledger.Action;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * After any history of actions and faults, each output holds what it would hold if just the standing files, as
 * corrected, had been loaded once, in the feed's order.
 *
 * <p>{@code -Dfilebus.histories} sets their number, and {@code -Dfilebus.seed} the seed of the first. Each of the others
 * has the next seed.
 */
class StandingRuleModelTest {
    private static final int HISTORIES = Integer.getInteger("filebus.histories", 300);
    private static final long SEED = Long.getLong("filebus.seed", 1);

    /** With fewer, the shares are chance. */
    private static final int ENOUGH_FOR_SHARES = 200;

    private static final double FAIR_SHARE = 0.2;

    @Test
    void outputsEqualACleanLoadOfTheStandingFiles(@TempDir Path folder) throws IOException, SQLException {
        var tally = new Tally();
        Logger log = Logger.getLogger("io.filebus");
        Level level = log.getLevel();
        log.setLevel(Level.OFF);
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (long seed = SEED; seed < SEED + HISTORIES; seed++) {
                History.run(seed, folder, threads, tally);
            }
        } finally {
            threads.shutdownNow();
            log.setLevel(level);
        }
        System.out.print(tally);

        if (HISTORIES >= ENOUGH_FOR_SHARES) {
            // New rows load by themselves, so a person seldom has to ask for them.
            assertThat(tally.countOf("completions followed"))
                    .as("completions in the archive")
                    .isGreaterThan(HISTORIES / 10);
            Stream.concat(
                            Stream.of(Action.values())
                                    .filter(action -> action != Action.LOAD_NEW_ROWS)
                                    .map(Action::word),
                            Stream.of("replay", "upload"))
                    .forEach(action -> assertThat(tally.successShare(action))
                            .as("the share of %s that succeeded", action)
                            .isGreaterThan(FAIR_SHARE));
            for (Saboteur.Fault fault : Saboteur.Fault.values()) {
                assertThat(tally.countOf("fault " + fault))
                        .as("faults of the kind %s", fault)
                        .isGreaterThan(HISTORIES / 10);
            }
            assertThat(tally.countOf("first parts withdrawn"))
                    .as("first parts withdrawn")
                    .isPositive();
            assertThat(tally.countOf("abandoned loads finished"))
                    .as("abandoned loads that were finished")
                    .isGreaterThan(HISTORIES / 10);
            assertThat(tally.countOf("ordinary files")).as("ordinary files").isGreaterThan(HISTORIES / 2);
        }
    }
}
