package io.filebus.store;

import io.filebus.ledger.Numbered;
import jakarta.persistence.EntityManager;
import jakarta.persistence.FlushModeType;
import jakarta.persistence.TypedQuery;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.TreeSet;
import org.apache.commons.collections4.ListUtils;

/** Queries for many values, as many at a time as one list should have. */
final class InLists {
    /** H2 compares each row that it finds with each value of a list again, so a list's cost is its length squared. */
    private static final int IN_LIST = 50;

    private InLists() {}

    /** As many as one query should name. */
    static <T> List<List<T>> lists(Collection<T> values) {
        return ListUtils.partition(List.copyOf(values), IN_LIST);
    }

    /** The results of a query with the list parameter {@code :values}, for all the values. */
    static <T> List<T> among(Collection<?> values, TypedQuery<T> query) {
        List<T> found = new ArrayList<>();
        for (List<?> some : lists(values)) {
            found.addAll(query.setParameter("values", some).getResultList());
            // The first has written what was pending. Each look for more goes through all that has been read.
            query.setFlushMode(FlushModeType.COMMIT);
        }
        return found;
    }

    /** Those that still exist, in the order of their ids. */
    static <T extends Numbered> List<T> byId(EntityManager entities, Class<T> type, Collection<Long> ids) {
        String query = "select e from " + type.getSimpleName() + " e where e.id in :values order by e.id";
        return among(new TreeSet<>(ids), entities.createQuery(query, type));
    }
}
