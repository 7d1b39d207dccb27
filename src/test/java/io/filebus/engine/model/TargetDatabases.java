package io.filebus.engine.model;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.h2.jdbc.JdbcConnection;

/** The H2 databases of one history, in memory. Each lasts as long as the session that this keeps open to it. */
final class TargetDatabases implements AutoCloseable {
    private final String prefix = "jdbc:h2:mem:model-" + UUID.randomUUID() + "-";
    private final Map<String, Connection> own = new HashMap<>();

    /** A new session. */
    JdbcConnection connect(String database) throws SQLException {
        keptOpen(database);
        return open(database);
    }

    private JdbcConnection open(String database) throws SQLException {
        return new JdbcConnection(prefix + database + ";DB_CLOSE_ON_EXIT=FALSE", null, "", "", false);
    }

    private Connection keptOpen(String database) throws SQLException {
        if (!own.containsKey(database)) {
            own.put(database, open(database));
        }
        return own.get(database);
    }

    void execute(String database, String sql) throws SQLException {
        try (Statement statement = keptOpen(database).createStatement()) {
            statement.execute(sql);
        }
    }

    boolean hasCommitted(String database, UUID load) throws SQLException {
        try (Statement statement = keptOpen(database).createStatement();
                ResultSet found = statement.executeQuery(
                        "SELECT 1 FROM filebus_load WHERE committed_at IS NOT NULL AND load_id = '" + load + "'")) {
            return found.next();
        }
    }

    /** None if the table does not exist yet. */
    List<Row> rows(String database, String table) throws SQLException {
        List<Row> rows = new ArrayList<>();
        try (Statement statement = keptOpen(database).createStatement();
                ResultSet found = statement.executeQuery("SELECT id, kind, qty FROM " + table)) {
            while (found.next()) {
                rows.add(new Row(found.getString(1), found.getString(2), found.getString(3)));
            }
        } catch (SQLException e) {
            if (!e.getSQLState().startsWith("42S0")) {
                throw e;
            }
        }
        return rows;
    }

    @Override
    public void close() throws SQLException {
        for (Connection connection : own.values()) {
            connection.close();
        }
    }
}
