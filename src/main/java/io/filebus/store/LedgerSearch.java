package io.filebus.store;

import io.filebus.store.LedgerFile.State;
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
    private static final List<State> NOT_LOADED = List.copyOf(EnumSet.complementOf(EnumSet.of(State.LOADED)));

    @PersistenceContext
    private EntityManager entities;

    @Inject
    private Ledger ledger;

    /** The ids are found first, since an index has them without the records being read. */
    public List<LedgerFile> list(Ledger.Filter filter, Page page) {
        List<Long> ids = page.of(ids(filter));
        Map<Long, LedgerFile> found = ledger.byId(ids);
        return ids.stream().filter(found::containsKey).map(found::get).toList();
    }

    /** Nearly all records are loaded, so those are met soonest from the newest back. The others have the state's index. */
    private TypedQuery<Long> ids(Ledger.Filter filter) {
        boolean rare = filter.state() != null && filter.state() != State.LOADED;
        String name = filter.name();
        String order = rare ? "f.id + 0" : filter.project() == null ? "f.id" : "f.project, f.id";
        return new Where()
                .and("f.project = ?", filter.project())
                .and("f.state = ?", rare ? filter.state() : null)
                .and("f.state not in ?", filter.state() == State.LOADED ? NOT_LOADED : null)
                .and("locate(?, lower(f.name)) > 0", name == null ? null : name.toLowerCase(Locale.ROOT))
                .query(entities, "select f.id from LedgerFile f", "order by " + order + " desc", Long.class);
    }
}
