package io.filebus.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.h2.command.CommandContainer;
import org.h2.command.CommandInterface;
import org.h2.engine.Database;
import org.h2.engine.DbObject;
import org.h2.engine.Right;
import org.h2.engine.SessionLocal;
import org.h2.engine.User;
import org.h2.jdbc.JdbcConnection;
import org.h2.message.DbException;
import org.h2.schema.Schema;
import org.h2.table.MaterializedView;
import org.h2.table.Table;
import org.h2.table.TableLink;
import org.h2.table.TableView;

/**
 * An H2 database that runs inside Filebus. Whoever creates one is its administrator, and H2 lets an administrator read
 * any file and run any code. So a connection's session keeps only the rights to schemas and their tables.
 */
public final class EmbeddedH2 {
    private static final Pattern FILE_FUNCTION = Pattern.compile("(?i)\\b(CSVREAD|LINK_SCHEMA)\\s*\\(");

    private EmbeddedH2() {}

    /** Closes the connection if it cannot be limited. One to an H2 server is left to that server's rights. */
    public static Connection limit(Connection connection) throws SQLException {
        try {
            Optional<SessionLocal> session = session(connection);
            if (session.isPresent()) {
                refuseCode(session.get().getDatabase());
                dropAdministration(session.get());
            }
            return connection;
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    /**
     * H2 would run the statements after a query too. One of them could store a view, which H2 compiles with all rights
     * when it next opens the database.
     */
    public static void requireOneStatement(Connection connection, String sql) throws SQLException {
        Optional<SessionLocal> session = session(connection);
        if (session.isEmpty()) {
            return;
        }
        try (CommandInterface command = session.get().prepareCommand(sql)) {
            if (!(command instanceof CommandContainer)) {
                throw new SQLException("Expected one query, found several statements.");
            }
        } catch (DbException e) {
            throw e.getSQLException();
        }
    }

    /** Does what {@code CHECKPOINT SYNC} does for an administrator. False if the database is on an H2 server. */
    static boolean force(Connection connection) throws SQLException {
        Optional<SessionLocal> session = session(connection);
        try {
            session.ifPresent(local -> local.getDatabase().sync());
        } catch (RuntimeException e) {
            throw DbException.toSQLException(e);
        }
        return session.isPresent();
    }

    private static Optional<SessionLocal> session(Connection connection) throws SQLException {
        return connection.unwrap(JdbcConnection.class).getSession() instanceof SessionLocal local
                ? Optional.of(local)
                : Optional.empty();
    }

    /** The limited user is in no catalog, so the database is not changed, and may be read-only. */
    private static void dropAdministration(SessionLocal session) throws SQLException {
        if (!session.getUser().isAdmin()) {
            return;
        }
        Database database = session.getDatabase();
        var limited = new User(database, 0, session.getUser().getName(), false);
        limited.grantRight(null, new Right(database, 0, limited, Right.ALTER_ANY_SCHEMA, null));
        try {
            FieldUtils.writeField(session, "user", limited, true);
        } catch (IllegalAccessException e) {
            throw new SQLException("The rights of the H2 session cannot be limited.", e);
        }
    }

    /** Any user can call what an administrator has created earlier. */
    private static void refuseCode(Database database) throws SQLException {
        Optional<DbObject> found = database.getAllSchemasNoMeta().stream()
                .flatMap(EmbeddedH2::code)
                .findFirst();
        if (found.isPresent()) {
            throw new SQLException("The H2 database has " + found.get().getName()
                    + ", which can run code or reach outside the database. Drop its aliases, triggers, linked tables and"
                    + " views of files with H2's own tools, or run an H2 server and use jdbc:h2:tcp://host/name.");
        }
    }

    private static Stream<DbObject> code(Schema schema) {
        return Stream.<Stream<? extends DbObject>>of(
                        schema.getAllFunctionsAndAggregates().stream(),
                        schema.getAllTriggers().stream(),
                        schema.getAllTablesAndViews(null).stream().filter(EmbeddedH2::reachesOutside))
                .flatMap(objects -> objects);
    }

    /** H2 compiles views with all rights when it opens a database, which reads the first line of a file. */
    private static boolean reachesOutside(Table table) {
        return switch (table) {
            case TableLink link -> true;
            case TableView view -> FILE_FUNCTION.matcher(view.getQuerySQL()).find();
            case MaterializedView view -> true;
            default -> false;
        };
    }
}
