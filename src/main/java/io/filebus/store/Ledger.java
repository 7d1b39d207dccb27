package io.filebus.store;

import io.filebus.folder.Stamp;
import io.filebus.ledger.AfterReadStep;
import io.filebus.ledger.AfterReadStep.Stage;
import io.filebus.ledger.Batches;
import io.filebus.ledger.Feed;
import io.filebus.ledger.FileRecords;
import io.filebus.ledger.FileWarning;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.NotFoundException;
import io.filebus.ledger.Run;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.TypedQuery;
import java.time.Instant;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records of every file that a project has seen. */
@Repository
public class Ledger implements FileRecords {
    private static final Page PLACES = new Page(0, 10_000);
    private static final Page DUE = new Page(0, 5 * Batches.SIZE);

    /** Which records to list; null stands for any. {@code name} is a part of the name, in any case. */
    public record Filter(
            @Nullable String project,
            @Nullable State state,
            @Nullable String name) {}

    @PersistenceContext
    private EntityManager entities;

    private final LoadsByName byName;

    @Inject
    Ledger(LoadsByName byName) {
        this.byName = byName;
    }

    @Override
    public LedgerFile get(long id) {
        return Optional.ofNullable(entities.find(LedgerFile.class, id))
                .orElseThrow(() -> new NotFoundException("file", id));
    }

    @Override
    public Map<Long, LedgerFile> byId(Collection<Long> ids) {
        Map<Long, LedgerFile> found = new HashMap<>();
        InLists.byId(entities, LedgerFile.class, ids).forEach(file -> found.put(file.id(), file));
        return found;
    }

    @Override
    public List<LedgerFile> inState(Feed feed, State state) {
        return of(feed, state)
                .query(entities, "select f from LedgerFile f", "", LedgerFile.class)
                .getResultList();
    }

    @Override
    public List<Feed> withRetriesDue(Instant now) {
        return new Where()
                        .and("f.state = ?", State.WAITING)
                        .and("f.retryAt <= ?", now)
                        .query(entities, "select distinct f.project, f.operator from LedgerFile f", "", Object[].class)
                        .getResultList()
                        .stream()
                        .map(row -> new Feed((String) row[0], (String) row[1]))
                        .toList();
    }

    @Override
    public List<LedgerFile> claimedBy(Run run) {
        return new Where()
                .and("f.state = ?", State.LOADING)
                .and("f.project = ?", run.project())
                .and("f.run = ?", run.id())
                .query(entities, "select f from LedgerFile f", "", LedgerFile.class)
                .getResultList();
    }

    @Override
    public List<LedgerFile> at(Collection<String> locations) {
        return entitiesWhere("f.location in :values", locations);
    }

    @Override
    public Map<String, LedgerFile> presentAt(Feed feed, Collection<String> locations) {
        Map<String, LedgerFile> found = new HashMap<>();
        entitiesWhere("f.location in :values and f.present = true", locations).stream()
                .filter(file -> file.feed().equals(feed))
                .forEach(file -> found.put(file.location(), file));
        return found;
    }

    @Override
    public Map<Long, String> namesInState(Feed feed, State state) {
        Map<Long, String> names = new HashMap<>();
        of(feed, state)
                .query(entities, "select f.id, f.name from LedgerFile f", "", Object[].class)
                .getResultList()
                .forEach(row -> names.put((Long) row[0], (String) row[1]));
        return names;
    }

    @Override
    public List<Place> loadedAfter(Feed feed, long id) {
        return PLACES
                .of(of(feed, State.LOADED)
                        .and("f.id > ?", id)
                        .query(
                                entities,
                                "select f.id, f.name, f.orderNanos, f.modifiedNanos, f.seenAt, f.grewFrom from LedgerFile f",
                                "order by f.state, f.project, f.id",
                                Object[].class))
                .stream()
                .map(row -> new Place(
                        (Long) row[0],
                        (String) row[1],
                        Instant.EPOCH.plusNanos((Long) Objects.requireNonNullElse(row[2], row[3])),
                        (Instant) row[4],
                        (Long) row[5]))
                .toList();
    }

    private static Where of(Feed feed, State state) {
        return new Where()
                .and("f.state = ?", state)
                .and("f.project = ?", feed.project())
                .and("f.operator = ?", feed.operator());
    }

    @Override
    public Map<String, LedgerFile> latestLoaded(Feed feed, Collection<String> names) {
        return byName.latestLoaded(feed, names);
    }

    @Override
    public List<LedgerFile> laterCopies(LedgerFile file) {
        return new Where()
                .and("f.name = ?", file.name())
                .and("f.seenAt >= ?", file.seenAt())
                .and(Where.unindexed("f.project") + " = ?", file.project())
                .and("f.operator = ?", file.operator())
                .and("f.id <> ?", file.id())
                .and("(f.grewFrom is not null or f.sha256 = ?)", Objects.toString(file.sha256(), ""))
                .query(entities, "select f from LedgerFile f", "", LedgerFile.class)
                .getResultList();
    }

    @Override
    public List<FileWarning> warnings(String project) {
        return new Where()
                .and("w.project = ?", project)
                .query(entities, "select w from FileWarning w", "order by w.id", FileWarning.class)
                .getResultList();
    }

    @Override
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

    @Override
    public Set<String> destinations(Feed feed) {
        return Set.copyOf(entities.createQuery(
                        "select f.action.destination from LedgerFile f where f.action.stage = :pending and f.action.destination is not null"
                                + " and " + Where.unindexed("f.project") + " = :project",
                        String.class)
                .setParameter("pending", Stage.PENDING)
                .setParameter("project", feed.project())
                .getResultList());
    }

    @Override
    public List<String> ignoredLocations(Feed feed) {
        return flagged("f.location", "ignored", State.SKIPPED, feed, String.class);
    }

    @Override
    public List<LedgerFile> blocking(Feed feed) {
        return Stream.of(State.REFUSED, State.WAITING)
                .flatMap(state -> flagged("f", "blocking", state, feed, LedgerFile.class).stream())
                .toList();
    }

    private <T> List<T> flagged(String select, String flag, State state, Feed feed, Class<T> type) {
        return of(feed, state)
                .and("f." + flag + " = ?", true)
                .query(entities, "select " + select + " from LedgerFile f", "", type)
                .getResultList();
    }

    @Override
    public List<LedgerFile> loadedWith(Feed feed, Collection<String> digests) {
        return InLists.among(digests, loaded(feed, "f", "f.sha256 in :values", LedgerFile.class));
    }

    @Override
    public List<String> loadedOfSize(Feed feed, long size) {
        return InLists.among(List.of(size), loaded(feed, "distinct f.name", "f.size in :values", String.class));
    }

    /** The condition chooses the index. */
    private <T> TypedQuery<T> loaded(Feed feed, String select, String condition, Class<T> type) {
        return entities.createQuery(
                        "select " + select + " from LedgerFile f where " + condition + " and "
                                + Where.unindexed("f.project")
                                + " = :project and f.operator = :operator  and f.state not in :others",
                        type)
                .setParameter("project", feed.project())
                .setParameter("operator", feed.operator())
                .setParameter("others", List.copyOf(EnumSet.complementOf(EnumSet.of(State.LOADED))));
    }

    @Override
    public List<Archived> archived(Stage stage, Instant from, Instant to) {
        return new Where()
                        .and("f.action.stage = ?", stage)
                        .and("f.action.at >= ?", from)
                        .and("f.action.at <= ? and (f.location <> f.name or f.action.original is not null)", to)
                        .query(
                                entities,
                                "select f.id, f.project, f.operator, f.location, f.size, f.modifiedNanos, f.changedNanos,"
                                        + " f.createdNanos, f.action.original, f.action.originalStamp from LedgerFile f",
                                "",
                                Object[].class)
                        .getResultList()
                        .stream()
                        .map(row -> new Archived(
                                (Long) row[0],
                                new Feed((String) row[1], (String) row[2]),
                                (String) row[3],
                                new Stamp((Long) row[4], (Long) row[5], (Long) row[6], (Long) row[7]),
                                AfterReadStep.Original.of((String) row[8], (String) row[9])))
                        .toList();
    }

    @Override
    public List<LedgerFile> withAction(Stage action, Instant until) {
        return DUE.of(new Where()
                .and("f.action.stage = ?", action)
                .and("f.action.at <= ?", until)
                .query(
                        entities,
                        "select f from LedgerFile f",
                        "order by f.action.stage, f.action.at",
                        LedgerFile.class));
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

        return InLists.among(
                values, entities.createQuery("select f from LedgerFile f where " + condition, LedgerFile.class));
    }
}
