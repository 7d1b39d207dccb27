package io.filebus.store;

import io.filebus.ledger.AfterReadStep;
import io.filebus.ledger.Batches;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Run;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The queries of retention. Each call that deletes is small, and says whether it found anything. */
@Repository
public class OldRuns {
    private static final Page RUNS = new Page(0, 100);
    private static final Page BLOCKS = new Page(0, 100);
    private static final Page REJECTS = new Page(0, Batches.SIZE);

    private static final String REMOVED = "Retention has removed the bad row, and kept its correction.";

    /** A load that an abandoned run has left, and whose rows a retry still needs. */
    private static final String OPEN =
            "(l.state = io.filebus.ledger.Load.State.ABANDONED or exists (select w.id from FileWarning w"
                    + " where w.run = l.run and w.file = l.file and w.kind = io.filebus.ledger.FileWarning.Kind.INCOMPLETE))";

    @PersistenceContext
    private EntityManager entities;

    /** The project's next runs after the given one, as far as they all ended before the time. */
    public List<Run> endedBefore(String project, long after, Instant time) {
        return RUNS
                .of(new Where()
                        .and("r.project = ?", project)
                        .and("r.id > ?", after)
                        .query(entities, "select r from Run r", "order by r.project desc, r.id", Run.class))
                .stream()
                .takeWhile(run -> run.endedAt() != null && run.endedAt().isBefore(time))
                .toList();
    }

    /** Takes the rows out of sight at once, so that nobody sees a part of a file while they are deleted. */
    public void hideRows(List<Long> runs) {
        for (List<Long> loads : Batches.of(ids("select l.id from Load l where l.run in :ids", runs, Page.ALL))) {
            change("update BusBlock b set b.kept = false where b.loadId in :ids and b.kept = true", loads);
        }
    }

    public boolean deleteSomeRows(List<Long> runs) {
        return change(
                "delete from BusBlock b where b.id in :ids",
                ids(
                        "select b.id from Load l, BusBlock b where l.run in :ids and b.loadId = l.id and not " + OPEN,
                        runs,
                        BLOCKS));
    }

    /** A correction that has loaded is a part of its file, so it stays for as long as its run. */
    public boolean deleteSomeRejects(List<Long> runs) {
        change(
                "delete from FileWarning w where w.run in :ids and w.kind = io.filebus.ledger.FileWarning.Kind.REJECTS",
                runs);
        String corrected = "(r.replayLoad is not null and r.corrections is not null)";
        return change(
                        "delete from RejectedRow r where r.id in :ids",
                        ids("select r.id from RejectedRow r where r.run in :ids and not " + corrected, runs, REJECTS))
                || change(
                        "update RejectedRow r set r.raw = '', r.cells = '{}', r.reason = '" + REMOVED
                                + "' where r.id in :ids",
                        ids(
                                "select r.id from RejectedRow r where r.run in :ids and r.reason <> '" + REMOVED + "'",
                                runs,
                                REJECTS));
    }

    /** Deletes runs that have no rows or rejects left, with their loads and corrections. */
    public void delete(List<Long> runs) {
        change("delete from RejectedRow r where r.run in :ids", runs);
        change("delete from Load l where l.run in :ids", runs);
        change("delete from Run r where r.id in :ids", runs);
    }

    /** The runs whose parameters a file still needs: it may be tried again, or its after-read action or some of its rows are owed. */
    public Set<Long> needed(String project) {
        Set<Long> runs = new HashSet<>(runsOfFiles(
                project,
                "f.state in ?",
                List.of(
                        LedgerFile.State.WAITING,
                        LedgerFile.State.LOADING,
                        LedgerFile.State.REFUSED,
                        LedgerFile.State.HELD)));
        runs.addAll(runsOfFiles(
                project, "f.action.stage in ?", List.of(AfterReadStep.Stage.PENDING, AfterReadStep.Stage.HOLDING)));
        runs.addAll(entities.createQuery(
                        "select distinct l.run from Load l where l.project = :project and " + OPEN, Long.class)
                .setParameter("project", project)
                .getResultList());
        return runs;
    }

    private List<Long> runsOfFiles(String project, String condition, List<?> values) {

        return new Where()
                .and(condition, values)
                .and(Where.unindexed("f.project") + " = ? and f.run is not null", project)
                .query(entities, "select distinct f.run from LedgerFile f", "", Long.class)
                .getResultList();
    }

    private List<Long> ids(String query, List<Long> given, Page page) {
        return page.of(entities.createQuery(query, Long.class).setParameter("ids", given));
    }

    private boolean change(String statement, List<Long> ids) {
        return !ids.isEmpty()
                && entities.createQuery(statement).setParameter("ids", ids).executeUpdate() > 0;
    }
}
