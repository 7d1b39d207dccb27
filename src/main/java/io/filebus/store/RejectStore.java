package io.filebus.store;

import io.filebus.ledger.Batches;
import io.filebus.ledger.Load;
import io.filebus.ledger.NotFoundException;
import io.filebus.ledger.RejectRecords;
import io.filebus.ledger.RejectedRow;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The bad rows. */
@Repository
public class RejectStore implements RejectRecords {
    private static final Page SOME = new Page(0, Batches.SIZE);
    private static final String OPEN = "r.replayLoad is null and r.givenUp = false";

    @PersistenceContext
    private EntityManager entities;

    public RejectedRow get(long id) {
        return Optional.ofNullable(entities.find(RejectedRow.class, id))
                .orElseThrow(() -> new NotFoundException("reject", id));
    }

    @Override
    public List<RejectedRow> get(List<Long> ids) {
        return InLists.byId(entities, RejectedRow.class, ids);
    }

    /** A run's bad rows with ids above {@code afterId}, in the order in which they were met. */
    public List<RejectedRow> ofRun(long run, long afterId, Page page) {
        return page.of(entities.createQuery(
                        "select r from RejectedRow r where r.run = :run and r.id > :after order by r.run, r.id",
                        RejectedRow.class)
                .setParameter("run", run)
                .setParameter("after", afterId));
    }

    @Override
    public List<RejectedRow> ofLoad(long load, long afterId) {
        return SOME.of(entities.createQuery(
                        "select r from RejectedRow r where r.loadId = :load and r.id > :after order by r.loadId, r.id",
                        RejectedRow.class)
                .setParameter("load", load)
                .setParameter("after", afterId));
    }

    /** The loads of standing files that had bad rows, of one project or with null of all. Oldest first. */
    public List<Long> loadsWithRejects(@Nullable String project) {
        return new Where()
                .and("l.project = ?", project)
                .and("l.counts.rejected > 0 and l.state = ?", Load.State.LOADED)
                .query(entities, "select l.id from Load l", "order by l.run, l.id", Long.class)
                .getResultList();
    }

    @Override
    public long countOpen(long load) {
        return entities.createQuery("select count(r) from RejectedRow r where r.loadId = :load and " + OPEN, Long.class)
                .setParameter("load", load)
                .getSingleResult();
    }

    @Override
    public void giveUp(long load) {
        entities.createQuery("update RejectedRow r set r.givenUp = true where r.loadId = :load and " + OPEN)
                .setParameter("load", load)
                .executeUpdate();
    }

    public long countOfRun(long run) {
        return entities.createQuery("select count(r) from RejectedRow r where r.run = :run", Long.class)
                .setParameter("run", run)
                .getSingleResult();
    }

    @Override
    public void deleteAll(long load) {
        entities.createQuery("delete from RejectedRow r where r.loadId = :load")
                .setParameter("load", load)
                .executeUpdate();
    }
}
