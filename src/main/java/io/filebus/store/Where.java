package io.filebus.store;

import jakarta.persistence.EntityManager;
import jakarta.persistence.TypedQuery;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The conditions of a query that the user has chosen among, with their values bound. */
final class Where {
    private final List<String> conditions = new ArrayList<>();
    private final List<Object> values = new ArrayList<>();

    /** Adds the condition, whose {@code ?} stands for the value, unless the value is null. */
    Where and(String condition, @Nullable Object value) {
        if (value != null) {
            values.add(value);
            conditions.add(condition.replace("?", "?" + values.size()));
        }
        return this;
    }

    /**
     * A project's name, such that no index on it is used. H2 takes every value of a column to be equally common, so it
     * would walk all of a project's records rather than the few that are in a rare state.
     */
    static String unindexed(String project) {
        return "trim(" + project + ")";
    }

    <T> TypedQuery<T> query(EntityManager entities, String select, String order, Class<T> type) {
        String where = conditions.isEmpty() ? "" : " where " + String.join(" and ", conditions);
        TypedQuery<T> query = entities.createQuery(select + where + " " + order, type);
        for (int i = 0; i < values.size(); i++) {
            query.setParameter(i + 1, values.get(i));
        }
        return query;
    }
}
