package io.filebus.store;

import io.filebus.ledger.Batches;
import io.filebus.ledger.Load;
import io.filebus.ledger.NotFoundException;
import io.filebus.ledger.RejectRecords;
import io.filebus.ledger.RejectedRow;
import io.filebus.memory.Memory;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.TypedQuery;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The bad rows. */
@Repository
public class RejectStore implements RejectRecords {
    private static final Page SOME = new Page(0, Batches.SIZE);
    private static final int SOME_CHARACTERS = 1 << 20;

    /** A stored character, and the same again in the map of its row's cells. */
    private static final int BYTES_OF_CHARACTER = 8;

    private static final String OF_RUN =
            " from RejectedRow r where r.run = :owner and r.id > :after order by r.run, r.id";
    private static final String OF_LOAD =
            " from RejectedRow r where r.loadId = :owner and r.id > :after order by r.loadId, r.id";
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

    /** A page of a run's bad rows, in the order in which they were met. */
    public List<RejectedRow> ofRun(long run, Page page) {
        Memory.step(BYTES_OF_CHARACTER
                * lengths(OF_RUN, run, 0, page).stream()
                        .mapToLong(Number::longValue)
                        .sum());
        return page.of(query("r", OF_RUN, run, 0, RejectedRow.class));
    }

    /** The next few of them. */
    public List<RejectedRow> ofRun(long run, long afterId) {
        return some(OF_RUN, run, afterId);
    }

    @Override
    public List<RejectedRow> ofLoad(long load, long afterId) {
        return some(OF_LOAD, load, afterId);
    }

    /** The longer they are, the fewer. */
    private List<RejectedRow> some(String whose, long owner, long afterId) {
        List<Number> lengths = lengths(whose, owner, afterId, SOME);
        int count = 0;
        for (long characters = 0; count < lengths.size() && characters < SOME_CHARACTERS; count++) {
            characters += lengths.get(count).longValue();
        }
        return new Page(0, count).of(query("r", whose, owner, afterId, RejectedRow.class));
    }

    private List<Number> lengths(String whose, long owner, long afterId, Page page) {
        return page.of(query("length(r.raw) + length(r.cells)", whose, owner, afterId, Number.class));
    }

    private <T> TypedQuery<T> query(String what, String whose, long owner, long afterId, Class<T> type) {
        return entities.createQuery("select " + what + whose, type)
                .setParameter("owner", owner)
                .setParameter("after", afterId);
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
