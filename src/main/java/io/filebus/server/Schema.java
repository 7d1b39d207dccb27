package io.filebus.server;

import java.sql.Connection;
import java.sql.JDBCType;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/**
 * The tables and sequences of one version of the store. They are found by running the migrations on an empty database,
 * since the store may share its own with other tables.
 */
record Schema(List<Schema.Table> tables, List<String> sequences) {
    /** How a column's values are written in a backup. */
    enum Kind {
        WHOLE(Types.BIGINT),
        REAL(Types.DOUBLE),
        TRUTH(Types.BOOLEAN),
        TEXT(Types.VARCHAR),
        BYTES(Types.VARBINARY);

        final int sqlType;

        Kind(int sqlType) {
            this.sqlType = sqlType;
        }

        static Kind of(JDBCType type) {
            return switch (type) {
                case SMALLINT, INTEGER, BIGINT -> WHOLE;
                case DOUBLE -> REAL;
                case BOOLEAN -> TRUTH;
                case VARCHAR -> TEXT;
                case BLOB, VARBINARY -> BYTES;
                default -> throw new IllegalStateException("A backup cannot hold a column of type " + type + ".");
            };
        }
    }

    record Table(String name, List<String> columns, List<Kind> kinds) {
        String columnList() {
            return String.join(", ", columns);
        }

        long count(Connection connection) throws SQLException {
            return Sql.number(connection, "select count(*) from " + name);
        }
    }

    static Schema of(String version) throws StartException, SQLException {
        var scratch = new StoreAddress("jdbc:h2:mem:" + UUID.randomUUID(), "filebus", "filebus");
        try (Connection connection = scratch.connect()) {
            scratch.migrateTo(version);
            List<Table> tables = new ArrayList<>();
            for (String name : names(connection, "table", "tables")) {
                if (!name.equals(StoreAddress.HISTORY)) {
                    tables.add(table(connection, name));
                }
            }
            return new Schema(tables, names(connection, "sequence", "sequences"));
        }
    }

    private static List<String> names(Connection connection, String thing, String view) throws SQLException {
        return Sql.texts(
                        connection,
                        "select %1$s_name from information_schema.%2$s where %1$s_schema = 'PUBLIC' order by 1"
                                .formatted(thing, view))
                .stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
    }

    private static Table table(Connection connection, String name) throws SQLException {
        try (var statement = connection.createStatement();
                var result = statement.executeQuery("select * from " + name)) {
            var found = result.getMetaData();
            List<String> columns = new ArrayList<>();
            List<Kind> kinds = new ArrayList<>();
            for (int i = 1; i <= found.getColumnCount(); i++) {
                columns.add(found.getColumnName(i).toLowerCase(Locale.ROOT));
                kinds.add(Kind.of(JDBCType.valueOf(found.getColumnType(i))));
            }
            return new Table(name, columns, kinds);
        }
    }
}
