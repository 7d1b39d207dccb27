package io.filebus.store;

import io.filebus.ledger.Batches;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.TypedQuery;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Pages through the ledger, newest first, by whichever index reads least. */
@Repository
public class LedgerSearch {
    private static final String SELECT = "select f.id from LedgerFile f";
    private static final int RECENT = 2_000;

    @PersistenceContext
    private EntityManager entities;

    @Inject
    private Ledger ledger;

    /** The ids are found first, since an index has them without the records being read. */
    public List<LedgerFile> list(Ledger.Filter filter, Page page) {
        List<Long> ids = filter.name() == null
                ? page.of(newestFirst(filter, where(filter)))
                : named(filter.name().toLowerCase(Locale.ROOT), filter, page);
        Map<Long, LedgerFile> found = ledger.byId(ids);
        return ids.stream().filter(found::containsKey).map(found::get).toList();
    }

    /** A common part of a name fills the page from the recent records. For any other, all names are gone through. */
    private List<Long> named(String part, Ledger.Filter filter, Page page) {
        List<Long> edge = new Page(RECENT, 1).of(newestFirst(filter, where(filter)));
        Where recent = where(filter)
                .and("f.id > ?", edge.isEmpty() ? null : edge.getFirst())
                .and("locate(?, lower(f.name)) > 0", part);
        List<Long> ids = page.of(newestFirst(filter, recent));
        if (edge.isEmpty() || ids.size() == page.limit()) {
            return ids;
        }
        // The comparison with '' leads H2 to read the index of names, and not the table.
        TypedQuery<Long> matching = new Where()
                .and("f.name >= '' and locate(?, lower(f.name)) > 0", part)
                .query(entities, SELECT, "order by f.id + 0 desc", Long.class);
        if (filter.project() == null && filter.state() == null) {
            return page.of(matching);
        }
        return Batches.of(matching.getResultList()).stream()
                .flatMap(batch -> among(batch, filter).stream())
                .skip(page.offset())
                .limit(page.limit())
                .toList();
    }

    /** The conditions are worded so that no index but that of the ids fits. */
    private List<Long> among(List<Long> ids, Ledger.Filter filter) {
        return new Where()
                .and("f.id in ?", ids)
                .and(Where.unindexed("f.project") + " = ?", filter.project())
                .and("f.state not in ?", filter.state() == null ? null : allBut(filter.state()))
                .query(entities, SELECT, "order by f.id + 0 desc", Long.class)
                .getResultList();
    }

    /** Nearly all records are loaded, so those are met soonest from the newest back. The others have the state's index. */
    private static boolean rare(Ledger.Filter filter) {
        return filter.state() != null && filter.state() != State.LOADED;
    }

    private static Where where(Ledger.Filter filter) {
        return new Where()
                .and("f.project = ?", filter.project())
                .and("f.state = ?", rare(filter) ? filter.state() : null)
                .and("f.state not in ?", filter.state() == State.LOADED ? allBut(State.LOADED) : null);
    }

    private static List<State> allBut(State state) {
        return List.copyOf(EnumSet.complementOf(EnumSet.of(state)));
    }

    private TypedQuery<Long> newestFirst(Ledger.Filter filter, Where where) {
        String order = rare(filter) ? "f.id + 0" : filter.project() == null ? "f.id" : "f.project, f.id";
        return where.query(entities, SELECT, "order by " + order + " desc", Long.class);
    }
}
