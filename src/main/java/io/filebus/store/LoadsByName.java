package io.filebus.store;

import io.filebus.ledger.Feed;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.TypedQuery;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The earlier loads of a name. A feed may use one name for ever, so only the newest of them are read. */
@Repository
public class LoadsByName {
    private static final Page NEWEST = new Page(0, 100);
    private static final Page FEW = new Page(0, 500);
    private static final String SELECT = "select f.id, f.name, f.state, f.run, f.loadId, f.seenAt from LedgerFile f";

    /** A record that was loaded, though it may have been withdrawn since. */
    record Entry(long id, String name, State state, long run, long load, Instant seenAt) {}

    @PersistenceContext
    private EntityManager entities;

    /** For each of the names that has been loaded, its latest load that still stands. */
    public Map<String, LedgerFile> latestLoaded(Feed feed, Collection<String> names) {
        Map<String, Long> ids = new HashMap<>();
        loads(feed.project(), feed.operator(), names).stream()
                .filter(each -> each.state() == State.LOADED)
                .sorted(Comparator.comparingLong(Entry::run).thenComparingLong(Entry::load))
                .forEach(each -> ids.put(each.name(), each.id()));
        return InLists.byId(entities, LedgerFile.class, ids.values()).stream()
                .collect(Collectors.toMap(LedgerFile::name, file -> file));
    }

    /** Many names share a query, unless they turn out to have a long past. */
    private List<Entry> loads(String project, @Nullable String operator, Collection<String> names) {
        List<Object[]> rows = new ArrayList<>();
        for (List<String> some : InLists.lists(Set.copyOf(names))) {
            List<Object[]> found = FEW.of(query(new Where().and("f.name in ?", some), project, operator, ""));
            if (found.size() < FEW.limit()) {
                rows.addAll(found);
            } else {
                some.forEach(name -> rows.addAll(NEWEST.of(query(
                        new Where().and("f.name = ?", name), project, operator, "order by f.name, f.seenAt desc"))));
            }
        }
        return rows.stream()
                .map(row -> new Entry(
                        (Long) row[0], (String) row[1], (State) row[2], (Long) row[3], (Long) row[4], (Instant) row[5]))
                .toList();
    }

    private TypedQuery<Object[]> query(Where names, String project, @Nullable String operator, String order) {
        return names.and(Where.unindexed("f.project") + " = ? and f.loadId is not null", project)
                .and("f.operator = ?", operator)
                .query(entities, SELECT, order, Object[].class);
    }
}
