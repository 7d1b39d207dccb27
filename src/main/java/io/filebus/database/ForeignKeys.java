package io.filebus.database;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.UUID;
import org.apache.commons.collections4.ListUtils;

/** Finds loaded rows that refer to other loaded rows, which a delete would fail on or would take with it. */
final class ForeignKeys {
    private record Key(TableName child, String name) {}

    private ForeignKeys() {}

    /** A table in which a load that is not among {@code going} has a row that refers to a row of those. */
    static Optional<String> referrer(Sql sql, TableName name, Table table, List<UUID> going) throws SQLException {
        for (Map.Entry<Key, StringJoiner> key : joins(sql, name, table).entrySet()) {
            Table child = Catalog.find(sql, key.getKey().child())
                    .filter(found -> found.loadColumn().isPresent())
                    .orElse(null);
            if (child != null) {
                String query = "SELECT COUNT(*) FROM %s p JOIN %s c ON %s WHERE p.%s IN (%s) AND c.%s NOT IN (%5$s)"
                        .formatted(
                                table.sql(),
                                child.sql(),
                                key.getValue(),
                                loadColumn(sql, table),
                                Sql.marks(going.size()),
                                loadColumn(sql, child));
                if (sql.query(query, ListUtils.union(going, going), row -> row.getLong(1))
                                .getFirst()
                        > 0) {
                    return Optional.of(child.name());
                }
            }
        }
        return Optional.empty();
    }

    /** For each foreign key to the table, its condition between the child {@code c} and the parent {@code p}. */
    private static Map<Key, StringJoiner> joins(Sql sql, TableName name, Table table) throws SQLException {
        Connection connection = sql.connection;
        boolean byCatalog = sql.dialect == Dialect.MARIADB;
        String home = Catalog.home(sql, Catalog.schema(sql, name));
        Map<Key, StringJoiner> joins = new LinkedHashMap<>();
        try (ResultSet part = connection
                .getMetaData()
                .getExportedKeys(byCatalog ? home : null, byCatalog ? null : home, table.name())) {
            while (part.next()) {
                var child = new TableName(
                        part.getString(byCatalog ? "FKTABLE_CAT" : "FKTABLE_SCHEM"), part.getString("FKTABLE_NAME"));
                joins.computeIfAbsent(
                                new Key(child, String.valueOf(part.getString("FK_NAME"))),
                                key -> new StringJoiner(" AND "))
                        .add("c." + sql.quote(part.getString("FKCOLUMN_NAME")) + " = p."
                                + sql.quote(part.getString("PKCOLUMN_NAME")));
            }
        }
        return joins;
    }

    private static String loadColumn(Sql sql, Table table) throws SQLException {
        return sql.quote(table.loadColumn().orElseThrow().name());
    }
}
