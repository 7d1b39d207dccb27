package io.filebus.store;

import io.filebus.ledger.NotFoundException;
import io.filebus.ledger.RejectedRow;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.List;
import java.util.Optional;

/** The bad rows. */
@Repository
public class RejectStore {
    @PersistenceContext
    private EntityManager entities;

    public RejectedRow get(long id) {
        return Optional.ofNullable(entities.find(RejectedRow.class, id))
                .orElseThrow(() -> new NotFoundException("reject", id));
    }

    /** In the order in which they were met. */
    public List<RejectedRow> get(List<Long> ids) {
        return Batches.byId(entities, RejectedRow.class, ids);
    }

    /** A run's bad rows with ids above {@code afterId}, in the order in which they were met. */
    public List<RejectedRow> ofRun(long run, long afterId, Page page) {
        return page.of(entities.createQuery(
                        "select r from RejectedRow r where r.run = :run and r.id > :after order by r.run, r.id",
                        RejectedRow.class)
                .setParameter("run", run)
                .setParameter("after", afterId));
    }

    public long countOfRun(long run) {
        return entities.createQuery("select count(r) from RejectedRow r where r.run = :run", Long.class)
                .setParameter("run", run)
                .getSingleResult();
    }

    public void deleteAll(long load) {
        entities.createQuery("delete from RejectedRow r where r.loadId = :load")
                .setParameter("load", load)
                .executeUpdate();
    }
}
