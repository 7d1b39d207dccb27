package io.filebus.store;

import io.filebus.ledger.Batches;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.List;

/** What the store keeps under a deleted project's name, apart from its versions and the audit trail. */
@Repository
public class Leftovers {
    private static final Page OWNERS = new Page(0, 50);
    private static final Page BLOCKS = new Page(0, 100);
    private static final Page RECORDS = new Page(0, Batches.SIZE);

    @PersistenceContext
    private EntityManager entities;

    public long files(String project) {
        return count("LedgerFile", project);
    }

    public long runs(String project) {
        return count("Run", project);
    }

    /** Deletes one small batch of anything but the state, and says whether it found any. Parts go before their owners. */
    public boolean deleteSome(String project) {
        List<Long> loads = ofProject("Load", project, OWNERS);
        if (!loads.isEmpty()) {
            return delete("BusBlock", parts("BusBlock", "loadId", loads, BLOCKS))
                    || delete("RejectedRow", parts("RejectedRow", "loadId", loads, RECORDS))
                    || delete("Load", loads);
        }
        return delete("Run", ofProject("Run", project, RECORDS))
                || delete("Incident", ofProject("Incident", project, RECORDS))
                || delete("FileWarning", ofProject("FileWarning", project, RECORDS))
                || delete("LedgerFile", ofProject("LedgerFile", project, RECORDS));
    }

    /** A project has a few entries for each operator and trigger, so one statement takes them all. The places of its uploads stay until those are deleted. */
    public void deleteState(String project) {
        entities.createQuery("delete from ProjectState s where s.project = :project and s.name not like :uploads")
                .setParameter("project", project)
                .setParameter("uploads", ProjectStates.UPLOADS + "%")
                .executeUpdate();
    }

    private long count(String entity, String project) {
        return entities.createQuery(
                        "select count(e.project) from " + entity + " e where e.project = :project", Long.class)
                .setParameter("project", project)
                .getSingleResult();
    }

    private List<Long> ofProject(String entity, String project, Page page) {
        return page.of(entities.createQuery("select e.id from " + entity + " e where e.project = :project", Long.class)
                .setParameter("project", project));
    }

    private List<Long> parts(String entity, String owner, List<Long> owners, Page page) {
        return page.of(
                entities.createQuery("select e.id from " + entity + " e where e." + owner + " in :ids", Long.class)
                        .setParameter("ids", owners));
    }

    private boolean delete(String entity, List<Long> ids) {
        for (List<Long> some : InLists.lists(ids)) {
            entities.createQuery("delete from " + entity + " e where e.id in :ids")
                    .setParameter("ids", some)
                    .executeUpdate();
        }
        return !ids.isEmpty();
    }
}
