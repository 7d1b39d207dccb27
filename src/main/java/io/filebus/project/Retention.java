package io.filebus.project;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * For how many days after a run's end the store keeps what it left. What is not set is kept for ever.
 *
 * @param rowDays for the rows of the stored bus
 * @param runDays for the run itself and its loads; never for the ledger
 */
public record Retention(
        @Nullable BigDecimal rowDays,
        @Nullable BigDecimal rejectDays,
        @Nullable BigDecimal runDays) {
    private static final BigDecimal MOST_DAYS = BigDecimal.valueOf(36_500);

    public static Duration age(BigDecimal days) {
        return Duration.ofMillis(
                Math.round(days.doubleValue() * Duration.ofDays(1).toMillis()));
    }

    public List<Problem> problems() {
        List<Problem> problems = new ArrayList<>();
        check("rowDays", rowDays, problems);
        check("rejectDays", rejectDays, problems);
        check("runDays", runDays, problems);
        return problems;
    }

    private void check(String key, @Nullable BigDecimal days, List<Problem> problems) {
        // Elsewhere 0 often means for ever, so here it must not mean at once.
        if (days != null && (days.signum() <= 0 || days.compareTo(MOST_DAYS) > 0)) {
            problems.add(new Problem(
                    "retention." + key,
                    "expected more than 0 and at most " + MOST_DAYS + " days; leave it out to keep them for ever"));
        } else if (runDays != null && runDays.signum() > 0 && (days == null || days.compareTo(runDays) > 0)) {
            problems.add(new Problem(
                    "retention." + key, "rows and rejects cannot outlast their run, so set it to at most runDays"));
        }
    }
}
