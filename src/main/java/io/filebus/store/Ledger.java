package io.filebus.store;

import io.filebus.folder.Stamp;
import io.filebus.ledger.FileAction.Stage;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.NotFoundException;
import io.filebus.ledger.Run;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The records of every file that a project has seen. */
@Repository
public class Ledger {

    /** Which records to list; null stands for any. {@code name} is a part of the name, in any case. */
    public record Filter(
            @Nullable String project,
            @Nullable State state,
            @Nullable String name) {}

    /** The files of one {@code inputFile}. */
    public record Feed(String project, String operator) {
        boolean holds(LedgerFile file) {
            return file.project().equals(project) && file.operator().equals(operator);
        }
    }

    /** Where a file was put, and its size then. */
    public record Archived(long id, Feed feed, String location, long size) {}

    @PersistenceContext
    private EntityManager entities;

    public LedgerFile get(long id) {
        return Optional.ofNullable(entities.find(LedgerFile.class, id))
                .orElseThrow(() -> new NotFoundException("file", id));
    }

    /** The records with these ids that still exist, by id. */
    public Map<Long, LedgerFile> byId(Collection<Long> ids) {
        Map<Long, LedgerFile> found = new HashMap<>();
        Batches.byId(entities, LedgerFile.class, ids).forEach(file -> found.put(file.id(), file));
        return found;
    }

    public List<LedgerFile> inState(Feed feed, State state) {
        return entities.createQuery(
                        "select f from LedgerFile f where f.state = :state and f.project = :project and f.operator = :operator",
                        LedgerFile.class)
                .setParameter("state", state)
                .setParameter("project", feed.project())
                .setParameter("operator", feed.operator())
                .getResultList();
    }

    /** The feeds with a file that met a fault in a run, and whose back-off is over. */
    public List<Feed> withRetriesDue(Instant now) {
        return new Where()
                        .and("f.state = ?", State.WAITING)
                        .and("f.retryAt <= ? and f.run is not null", now)
                        .query(entities, "select distinct f.project, f.operator from LedgerFile f", "", Object[].class)
                        .getResultList()
                        .stream()
                        .map(row -> new Feed((String) row[0], (String) row[1]))
                        .toList();
    }

    public List<LedgerFile> claimedBy(Run run) {
        return new Where()
                .and("f.state = ?", State.LOADING)
                .and("f.project = ?", run.project())
                .and("f.run = ?", run.id())
                .query(entities, "select f from LedgerFile f", "", LedgerFile.class)
                .getResultList();
    }

    /** The records, of any project, that a sweep of these locations should find. */
    public List<LedgerFile> presentAt(Collection<String> locations) {
        return entitiesWhere("f.location in :values and f.present = true", locations);
    }

    public Map<String, LedgerFile> presentAt(Feed feed, Collection<String> locations) {
        Map<String, LedgerFile> found = new HashMap<>();
        presentAt(locations).stream().filter(feed::holds).forEach(file -> found.put(file.location(), file));
        return found;
    }

    /** The stamps of the files that lie where they were found and need nothing more, by location. */
    public Map<String, Stamp> atRest(Feed feed) {
        Map<String, Stamp> stamps = new HashMap<>();
        entities.createQuery(
                        "select f.location, f.size, f.modifiedNanos, f.changedNanos, f.createdNanos from LedgerFile f"
                                + " where f.project = :project and f.operator = :operator and f.present = true and f.ignored = false"
                                + " and f.state not in (:waiting, :loading) and f.action.stage <> :pending",
                        Object[].class)
                .setParameter("project", feed.project())
                .setParameter("operator", feed.operator())
                .setParameter("waiting", State.WAITING)
                .setParameter("loading", State.LOADING)
                .setParameter("pending", Stage.PENDING)
                .getResultList()
                .forEach(row -> stamps.put(
                        (String) row[0], new Stamp((Long) row[1], (Long) row[2], (Long) row[3], (Long) row[4])));
        return stamps;
    }

    /** The locations that files are about to be moved to, which are therefore no new arrivals. */
    public Set<String> destinations(Feed feed) {
        return Set.copyOf(entities.createQuery(
                        "select f.action.destination from LedgerFile f where f.action.stage = :pending and f.action.destination is not null"
                                + " and " + Where.unindexed("f.project") + " = :project",
                        String.class)
                .setParameter("pending", Stage.PENDING)
                .setParameter("project", feed.project())
                .getResultList());
    }

    public List<String> ignoredLocations(Feed feed) {
        return flagged("f.location", "ignored", State.SKIPPED, feed, String.class);
    }

    public List<LedgerFile> blocking(Feed feed) {
        return flagged("f", "blocking", State.REFUSED, feed, LedgerFile.class);
    }

    private <T> List<T> flagged(String select, String flag, State state, Feed feed, Class<T> type) {
        return new Where()
                .and("f.state = ?", state)
                .and("f.project = ?", feed.project())
                .and("f.operator = ?", feed.operator())
                .and("f." + flag + " = ?", true)
                .query(entities, "select " + select + " from LedgerFile f", "", type)
                .getResultList();
    }

    /** The loaded files that have one of these digests and had rows. */
    public List<LedgerFile> loadedWith(Feed feed, Collection<String> digests) {
        return entitiesWhere("f.sha256 in :values and f.rows > 0", digests).stream()
                .filter(file -> file.state() == State.LOADED && feed.holds(file))
                .toList();
    }

    /** The names of the loaded files of this size, which are all that a file of that size could repeat. */
    public List<String> loadedOfSize(Feed feed, long size) {
        return entitiesWhere("f.size in :values", List.of(size)).stream()
                .filter(file -> file.state() == State.LOADED && feed.holds(file))
                .map(LedgerFile::name)
                .toList();
    }

    /** The files that were put away in the period, out of the sweeps' sight, and whose rows stand. */
    public List<Archived> archivedBetween(Instant from, Instant to) {
        return new Where()
                        .and("f.action.stage = ?", Stage.DONE)
                        .and("f.action.at >= ?", from)
                        .and("f.action.at <= ?", to)
                        .and(
                                "f.present = false and f.location is not null and f.state not in ?",
                                List.of(State.REFUSED, State.WITHDRAWN))
                        .query(
                                entities,
                                "select f.id, f.project, f.operator, f.location, f.size from LedgerFile f",
                                "",
                                Object[].class)
                        .getResultList()
                        .stream()
                        .map(row -> new Archived(
                                (Long) row[0], new Feed((String) row[1], (String) row[2]), (String) row[3], (Long)
                                        row[4]))
                        .toList();
    }

    /** The records whose action is in this state and due by the time, earliest first. */
    public List<LedgerFile> withAction(Stage action, Instant until, Page page) {
        return page.of(new Where()
                .and("f.action.stage = ?", action)
                .and("f.action.at <= ?", until)
                .query(
                        entities,
                        "select f from LedgerFile f",
                        "order by f.action.stage, f.action.at",
                        LedgerFile.class));
    }

    public List<LedgerFile> withAction(Stage action) {
        return withAction(action, Instant.ofEpochMilli(Long.MAX_VALUE), Page.ALL);
    }

    /** Hands an operator's records to its new name. */
    public void rename(Feed feed, String operator) {
        entities.createQuery(
                        "update LedgerFile f set f.operator = :name where f.project = :project and f.operator = :operator")
                .setParameter("name", operator)
                .setParameter("project", feed.project())
                .setParameter("operator", feed.operator())
                .executeUpdate();
    }

    public Map<String, Long> countByProject(State state) {
        Map<String, Long> counts = new HashMap<>();
        entities.createQuery(
                        "select f.project, count(f) from LedgerFile f where f.state = :state group by f.project",
                        Object[].class)
                .setParameter("state", state)
                .getResultList()
                .forEach(row -> counts.put((String) row[0], (Long) row[1]));
        return counts;
    }

    private List<LedgerFile> entitiesWhere(String condition, Collection<?> values) {

        return Batches.among(
                values, entities.createQuery("select f from LedgerFile f where " + condition, LedgerFile.class));
    }
}
