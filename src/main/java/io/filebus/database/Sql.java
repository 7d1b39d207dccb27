package io.filebus.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A JDBC connection, with its dialect and its way with names. */
final class Sql implements AutoCloseable {
    private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final int POSTGRES_NAME_BYTES = 63;

    final Connection connection;
    final Dialect dialect;
    private final DatabaseMetaData meta;
    private int limitSeconds;

    private Sql(Connection connection) throws SQLException {
        this.connection = connection;
        this.dialect = Dialect.of(connection);
        this.meta = connection.getMetaData();
    }

    /** A connection on which each statement commits. */
    static Sql open(Databases databases, String name) throws SQLException {
        Connection connection = databases.database(name);
        try {
            connection.setAutoCommit(true);
            return new Sql(connection);
        } catch (SQLException e) {
            try (connection) {
                throw e;
            }
        }
    }

    String quote(String name) throws SQLException {
        // PostgreSQL would cut a longer name short.
        if (dialect == Dialect.POSTGRESQL && name.getBytes(UTF_8).length > POSTGRES_NAME_BYTES) {
            throw new SQLException("The name " + name + " is longer than PostgreSQL's 63 bytes; shorten it", "42622");
        }
        String quote = meta.getIdentifierQuoteString().strip();
        if (quote.isEmpty() && !PLAIN_NAME.matcher(name).matches()) {
            throw new SQLException("This database cannot quote the name " + name, "42602");
        }
        return quote + name.replace(quote, quote + quote) + quote;
    }

    String quote(@Nullable String schema, String name) throws SQLException {
        return schema == null ? quote(name) : quote(schema) + "." + quote(name);
    }

    /** A plain name in the case in which the database stores unquoted ones, so that users need not quote it. */
    String fold(String name) throws SQLException {
        if (!PLAIN_NAME.matcher(name).matches()) {
            return name;
        }
        if (meta.storesUpperCaseIdentifiers()) {
            return name.toUpperCase(Locale.ROOT);
        }
        return meta.storesLowerCaseIdentifiers() ? name.toLowerCase(Locale.ROOT) : name;
    }

    /** Limits the time of each later {@link #update} and {@link #query}. */
    void limit(int seconds) {
        limitSeconds = seconds;
    }

    void execute(String statement) throws SQLException {
        try (Statement plain = connection.createStatement()) {
            plain.execute(statement);
        }
    }

    /** Runs a statement, and returns the number of rows that it changed. A UUID among the values is bound as whatever type its column has. */
    long update(String statement, List<?> values) throws SQLException {
        try (PreparedStatement prepared = connection.prepareStatement(statement)) {
            bind(prepared, values);
            return prepared.executeUpdate();
        }
    }

    /** Reads one row of a result. */
    interface Row<T> {
        T read(ResultSet result) throws SQLException;
    }

    <T> List<T> query(String query, List<?> values, Row<T> row) throws SQLException {
        try (PreparedStatement prepared = connection.prepareStatement(query)) {
            bind(prepared, values);
            return rows(prepared.executeQuery(), row);
        }
    }

    /** Reads a result and closes it. */
    static <T> List<T> rows(ResultSet result, Row<T> row) throws SQLException {
        try (result) {
            List<T> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(row.read(result));
            }
            return rows;
        }
    }

    void bind(PreparedStatement statement, List<?> values) throws SQLException {
        if (limitSeconds > 0) {
            statement.setQueryTimeout(limitSeconds);
        }
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i) instanceof UUID id) {
                dialect.setUntyped(statement, i + 1, id);
            } else {
                dialect.set(statement, i + 1, values.get(i));
            }
        }
    }

    /** The columns' quoted names, each in the place of {@code %s} in a form. */
    String list(List<TableColumn> columns, String form, String separator) throws SQLException {
        var list = new StringJoiner(separator);
        for (TableColumn column : columns) {
            list.add(form.replace("%s", quote(column.name())));
        }
        return list.toString();
    }

    static String marks(int count) {
        return String.join(", ", Collections.nCopies(count, "?"));
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
