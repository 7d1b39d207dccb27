package io.filebus.store;

import io.filebus.ledger.AfterReadStep.Stage;
import io.filebus.ledger.Batches;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the ledger and the runs say of a project's health. */
@Repository
public class Signs {
    /** A file, and when it was first seen. */
    public record Arrival(long id, String name, Instant at) {}

    private static final Page ONE = new Page(0, 1);

    @PersistenceContext
    private EntityManager entities;

    /** The files for an operator, or with null for any, that came after the time. Oldest first. */
    public List<Arrival> arrivals(String project, @Nullable String operator, Instant after, Page page) {
        return arrivals(taken(project, operator).and("f.seenAt > ?", after), "order by f.project, f.seenAt", page);
    }

    public Optional<Arrival> lastArrival(String project, @Nullable String operator) {
        return arrivals(taken(project, operator), "order by f.project desc, f.seenAt desc", ONE).stream()
                .findFirst();
    }

    /** The files in the state. */
    public List<Arrival> inState(String project, State state, Page page) {
        return arrivals(inState(project, state), "", page);
    }

    /** A file that waits to be tried again after a fault. */
    public Optional<LedgerFile> postponed(String project) {
        return files(inState(project, State.WAITING).and("f.tries > ? and f.retryAt is not null", 0), "", ONE).stream()
                .findFirst();
    }

    /** The files whose after-read action has failed at least so often, and is still owed. */
    public List<LedgerFile> stuck(String project, int tries) {
        return Stream.of(Stage.PENDING, Stage.HOLDING)
                .map(action -> new Where()
                        .and("f.action.stage = ?", action)
                        .and("f.action.tries >= ?", tries)
                        .and(Where.unindexed("f.project") + " = ?", project))
                .flatMap(where -> files(where, "", Page.ALL).stream())
                .toList();
    }

    /** The latest files that were read and have not been deleted or overwritten since. Newest first. */
    public List<LedgerFile> archived(String project, int count) {
        var where = taken(project, null)
                .and("f.location is not null and f.state in ?", List.of(State.LOADED, State.REFUSED, State.WITHDRAWN));
        return files(where, "order by f.project desc, f.seenAt desc", new Page(0, count));
    }

    /** The project's runs that follow the given one, oldest first. */
    public List<Run> runsAfter(String project, long run) {
        return new Page(0, Batches.SIZE)
                .of(new Where()
                        .and("r.project = ?", project)
                        .and("r.id > ?", run)
                        .query(entities, "select r from Run r", "order by r.project desc, r.id", Run.class));
    }

    public boolean refusedAFile(Run run) {
        return !ONE.of(new Where()
                                .and("l.run = ?", run.id())
                                .and(
                                        "l.file is not null and l.state in ?",
                                        List.of(Load.State.REFUSED, Load.State.HELD))
                                .query(entities, "select l.id from Load l", "", Long.class))
                        .isEmpty()
                || !files(inState(run.project(), State.HELD).and("f.run = ?", run.id()), "", ONE)
                        .isEmpty();
    }

    private static Where taken(String project, @Nullable String operator) {
        return new Where()
                .and("f.project = ?", project)
                .and("f.operator = ?", operator)
                .and("f.ignored = ?", false);
    }

    private static Where inState(String project, State state) {
        return new Where().and("f.state = ?", state).and("f.project = ?", project);
    }

    private List<LedgerFile> files(Where where, String order, Page page) {
        return page.of(where.query(entities, "select f from LedgerFile f", order, LedgerFile.class));
    }

    private List<Arrival> arrivals(Where where, String order, Page page) {
        return page
                .of(where.query(entities, "select f.id, f.name, f.seenAt from LedgerFile f", order, Object[].class))
                .stream()
                .map(row -> new Arrival((Long) row[0], (String) row[1], (Instant) row[2]))
                .toList();
    }
}
