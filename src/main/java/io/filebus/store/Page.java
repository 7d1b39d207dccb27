package io.filebus.store;

import jakarta.persistence.TypedQuery;
import java.util.List;

/** A stretch of a long list. */
public record Page(int offset, int limit) {
    public static final Page ALL = new Page(0, Integer.MAX_VALUE);

    <T> List<T> of(TypedQuery<T> query) {
        if (limit == 0) {
            return List.of();
        }
        return equals(ALL)
                ? query.getResultList()
                : query.setFirstResult(offset).setMaxResults(limit).getResultList();
    }
}
