package io.filebus.store;

import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LoadRecords;
import io.filebus.ledger.NotFoundException;
import io.filebus.ledger.Run;
import io.filebus.ledger.Run.Status;
import io.filebus.ledger.RunRecords;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The runs. */
@Repository
public class RunStore implements RunRecords {
    /** Which runs to list; null stands for any. */
    public record Filter(@Nullable String project, @Nullable Status status) {}

    @PersistenceContext
    private EntityManager entities;

    @Override
    public Run get(long id) {
        return found(entities.find(Run.class, id), id);
    }

    @Override
    public Optional<Run> of(LedgerFile file) {
        return Optional.ofNullable(file.run()).map(id -> entities.find(Run.class, id));
    }

    @Override
    public Run lock(long id) {
        return found(entities.find(Run.class, id, LockModeType.PESSIMISTIC_WRITE), id);
    }

    private static Run found(@Nullable Run run, long id) {
        if (run == null) {
            throw new NotFoundException("run", id + ", or retention has removed it");
        }
        return run;
    }

    @Override
    public List<Run> open() {
        return entities.createQuery(
                        "select r from Run r where r.status in (:queued, :running) order by r.id", Run.class)
                .setParameter("queued", Status.QUEUED)
                .setParameter("running", Status.RUNNING)
                .getResultList();
    }

    @Override
    public List<Run> latest(String project, int count) {
        return list(new Filter(project, null), new Page(0, count));
    }

    /** Newest first. */
    public List<Run> list(Filter filter, Page page) {
        // H2 takes its order from an index only if the order names all of that index's columns. Any status but the
        // usual one has fewer runs than a project may have.
        boolean byStatus = filter.status() != null && (filter.project() == null || filter.status() != Status.SUCCEEDED);
        String first = byStatus ? "r.status, " : filter.project() != null ? "r.project, " : "";
        return page.of(new Where()
                .and(byStatus ? Where.unindexed("r.project") + " = ?" : "r.project = ?", filter.project())
                .and("r.status = ?", filter.status())
                .query(entities, "select r from Run r", "order by " + first + "r.id desc", Run.class));
    }

    /** What the loading runs that began in the period have read. */
    public LoadRecords.Total readBetween(Instant from, Instant to) {
        return LoadStore.total(new Where()
                .and("r.createdAt >= ?", from)
                .and("r.createdAt < ?", to)
                .and("r.kind = ?", Run.Kind.LOAD)
                .query(
                        entities,
                        "select sum(r.files), sum(r.counts.accepted), sum(r.counts.rejected) from Run r",
                        "",
                        Object[].class)
                .getSingleResult());
    }
}
