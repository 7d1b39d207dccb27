package io.filebus.store;

import io.filebus.ledger.Batches;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** The queries of pruning. Each call that deletes is small, and says whether it found anything. */
@Repository
public class OldRecords {
    private static final Page RECORDS = new Page(0, Batches.SIZE);

    @PersistenceContext
    private EntityManager entities;

    public boolean deleteSomeIncidents(Instant endedBefore) {
        return deleteSome("Incident", "e.closed = true and e.clearedAt < :time", endedBefore);
    }

    /** Those that were sent before the time, and those that have waited since then. */
    public boolean deleteSomeAlerts(Instant before) {
        return deleteSome("Alert", "e.createdAt < :time and (e.sentAt is null or e.sentAt < :time)", before);
    }

    /** The ids by which the targets know the project's loads that began before the time. */
    public Set<UUID> loads(String project, Instant before) {
        return entities
                .createQuery(
                        "select l.uid from Load l where l.project = :project and l.startedAt < :time", String.class)
                .setParameter("project", project)
                .setParameter("time", before)
                .getResultList()
                .stream()
                .map(UUID::fromString)
                .collect(Collectors.toSet());
    }

    private boolean deleteSome(String entity, String condition, Instant time) {
        List<Long> ids =
                RECORDS.of(entities.createQuery("select e.id from " + entity + " e where " + condition, Long.class)
                        .setParameter("time", time));
        for (List<Long> some : InLists.lists(ids)) {
            entities.createQuery("delete from " + entity + " e where e.id in :ids")
                    .setParameter("ids", some)
                    .executeUpdate();
        }
        return !ids.isEmpty();
    }
}
