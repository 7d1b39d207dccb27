package io.filebus.database;

import java.util.List;
import java.util.Optional;

/**
 * A target table as the database describes it.
 *
 * @param sql its quoted name
 */
record Table(String name, String sql, List<TableColumn> columns, Route route) {
    /** The column in which a table may carry the load of each row. */
    static final String LOAD_COLUMN = "filebus_load_id";

    /** The fastest way in that the table allows. */
    enum Route {
        /** One COPY for many blocks. */
        STREAM,
        /** A COPY a block, because foreign keys and triggers fail without naming the row. */
        COPY,
        /** A COPY into a temporary table, and from there by key. */
        MERGE,
        BATCH
    }

    Optional<TableColumn> loadColumn() {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(LOAD_COLUMN))
                .findFirst();
    }
}
