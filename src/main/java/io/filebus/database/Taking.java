package io.filebus.database;

import io.filebus.database.TableColumn.Kind;
import java.sql.SQLException;

/** How a table takes a column of a bus. */
public enum Taking {
    NOT,
    AS_TEXT,
    TYPED;

    static Taking of(String source, Table table) {
        try {
            return Names.column(source, table.columns())
                    .map(column -> column.kind() == Kind.TEXT || column.kind() == Kind.ENUM ? AS_TEXT : TYPED)
                    .orElse(NOT);
        } catch (SQLException e) {
            // Several columns have the name, which the mapping reports.
            return TYPED;
        }
    }
}
