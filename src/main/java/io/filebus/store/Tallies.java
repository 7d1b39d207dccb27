package io.filebus.store;

import io.filebus.bus.Word;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.List;

/** What the store holds, counted by project and state. */
@Repository
public class Tallies {
    /** So many runs or files, with the rows that they accepted and rejected. */
    public record Tally(String project, String state, long count, long accepted, long rejected) {}

    @PersistenceContext
    private EntityManager entities;

    public List<Tally> runs() {
        return tally("select r.project, r.status, count(r), sum(r.counts.accepted), sum(r.counts.rejected)"
                + " from Run r group by r.project, r.status");
    }

    public List<Tally> files() {
        return tally("select f.project, f.state, count(f), sum(f.rows) from LedgerFile f group by f.project, f.state");
    }

    private List<Tally> tally(String query) {
        return entities.createQuery(query, Object[].class).getResultList().stream()
                .map(row -> new Tally(
                        (String) row[0], ((Word) row[1]).word(), number(row, 2), number(row, 3), number(row, 4)))
                .toList();
    }

    private static long number(Object[] row, int place) {
        return place < row.length ? ((Number) row[place]).longValue() : 0;
    }
}
