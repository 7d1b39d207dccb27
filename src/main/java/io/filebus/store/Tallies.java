package io.filebus.store;

import io.filebus.bus.Word;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What the store holds, counted by project and state. A count reads its whole table, so one that was slow is given
 * again for a while, lest a monitor's scrapes keep the store busy.
 */
@Repository
public class Tallies {
    /** So many runs or files, with the rows that they accepted and rejected. */
    public record Tally(String project, String state, long count, long accepted, long rejected) {}

    private record Counted(List<Tally> tallies, Instant freshUntil) {}

    private static final Duration SLOW = Duration.ofSeconds(1);
    private static final int REST_FACTOR = 50;

    private final Map<String, Counted> slow = new HashMap<>();

    @PersistenceContext
    private EntityManager entities;

    public List<Tally> runs() {
        return tally("select r.project, r.status, count(r), sum(r.counts.accepted), sum(r.counts.rejected)"
                + " from Run r group by r.project, r.status");
    }

    public List<Tally> files() {
        return tally("select f.project, f.state, count(f), sum(f.rows) from LedgerFile f group by f.project, f.state");
    }

    private synchronized List<Tally> tally(String query) {
        Instant start = Instant.now();
        Counted earlier = slow.get(query);
        if (earlier != null && earlier.freshUntil().isAfter(start)) {
            return earlier.tallies();
        }
        List<Tally> tallies = count(query);
        Duration took = Duration.between(start, Instant.now());
        if (took.compareTo(SLOW) > 0) {
            slow.put(query, new Counted(tallies, start.plus(took.multipliedBy(REST_FACTOR))));
        }
        return tallies;
    }

    private List<Tally> count(String query) {
        return entities.createQuery(query, Object[].class).getResultList().stream()
                .map(row -> new Tally(
                        (String) row[0], ((Word) row[1]).word(), number(row, 2), number(row, 3), number(row, 4)))
                .toList();
    }

    private static long number(Object[] row, int place) {
        return place < row.length ? ((Number) row[place]).longValue() : 0;
    }
}
