package io.filebus.server;

import io.filebus.home.Environment;
import io.filebus.home.Home;
import io.filebus.project.Url;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.postgresql.Driver;

/** Where Filebus's own store is: H2 in the home, or PostgreSQL. */
public record StoreAddress(String url, String user, String password) {
    static final String HISTORY = "filebus_schema_history";

    /** With a write delay H2 loses committed transactions when it is killed. */
    private static final String H2_OPTIONS =
            ";WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE;LOCK_TIMEOUT=60000;QUERY_CACHE_SIZE=128";

    /** The server ends the transaction of a frozen node, whose row locks would otherwise block a takeover. */
    private static final String POSTGRES_OPTIONS =
            "ApplicationName=filebus&reWriteBatchedInserts=true&tcpKeepAlive=true"
                    + "&loginTimeout=20&socketTimeout=120&options="
                    + URLEncoder.encode("-c idle_in_transaction_session_timeout=20000", StandardCharsets.UTF_8);

    public static StoreAddress of(Home home, Environment environment) throws StartException {
        Optional<String> given = environment.get("DB_URL");
        if (given.isEmpty()) {
            return new StoreAddress(
                    "jdbc:h2:file:" + home.store().resolve("filebus") + H2_OPTIONS, "filebus", "filebus");
        }
        String url = given.get();
        if (!url.startsWith("jdbc:postgresql:")) {
            throw new StartException("FILEBUS_DB_URL must start with jdbc:postgresql:");
        }
        if (new Url(url).hasLogin() || url.matches("[^?]*;.*") || Driver.parseURL(url, null) == null) {
            throw new StartException("FILEBUS_DB_URL must be jdbc:postgresql://host:port/database?name=value, with the"
                    + " login in FILEBUS_DB_USER and FILEBUS_DB_PASSWORD; found " + new Url(url) + ".");
        }
        // The driver takes the last of a repeated option, so the user's own come after ours.
        String[] parts = url.split("\\?", 2);
        return new StoreAddress(
                parts[0] + "?" + POSTGRES_OPTIONS + (parts.length > 1 ? "&" + parts[1] : ""),
                environment.get("DB_USER").orElse(System.getProperty("user.name")),
                environment.get("DB_PASSWORD").orElse(""));
    }

    public boolean embedded() {
        return url.startsWith("jdbc:h2:");
    }

    Connection open() throws SQLException {
        return DriverManager.getConnection(url, user, password);
    }

    public Connection connect() throws StartException {
        try {
            return open();
        } catch (SQLException e) {
            throw new StartException("Cannot open the store at " + this, e);
        }
    }

    /** Brings the schema up to date. Nodes that start together take turns. */
    public void migrate() throws StartException {
        migrateTo("latest");
    }

    void migrateTo(String version) throws StartException {
        try (Connection turn = connect()) {
            awaitTurn(turn);
            Flyway flyway = flyway(version);
            version(flyway);
            flyway.migrate();
        } catch (FlywayException | SQLException e) {
            throw new StartException("Cannot migrate the store at " + this, e);
        }
    }

    /** Flyway's own lock does not cover its first look at a schema. This one lasts as long as the connection. */
    private void awaitTurn(Connection turn) throws SQLException {
        if (!embedded()) {
            turn.setNetworkTimeout(Runnable::run, 0);
            try (var sql = turn.createStatement()) {
                sql.execute("select pg_advisory_lock(hashtext('" + HISTORY + "'))");
            }
        }
    }

    /** The schema's version, unless there is no schema yet. One that is newer than this Filebus is refused. */
    Optional<String> version() throws StartException {
        try {
            return version(flyway("latest"));
        } catch (FlywayException e) {
            throw new StartException("Cannot open the store at " + this, e);
        }
    }

    public String requireVersion() throws StartException {
        return version()
                .orElseThrow(() -> new StartException("Filebus has never started on the store at " + this
                        + ". Give --home and the FILEBUS_DB_ variables as for serve."));
    }

    private static Optional<String> version(Flyway flyway) throws StartException {
        Optional<String> version = Optional.empty();
        for (var applied : flyway.info().applied()) {
            if (applied.getType().isSynthetic()) {
                continue;
            }
            if (!applied.getState().isResolved()) {
                throw new StartException("The store was written by a newer Filebus (schema " + applied.getVersion()
                        + "). Start that version, or restore a backup.");
            }
            version = Optional.of(applied.getVersion().getVersion());
        }
        return version;
    }

    /** Whether this Filebus has the migration. */
    boolean knows(String version) {
        return Stream.of(flyway("latest").info().all())
                .anyMatch(each -> each.getState().isResolved()
                        && String.valueOf(each.getVersion()).equals(version));
    }

    private Flyway flyway(String target) {
        return Flyway.configure()
                .dataSource(url, user, password)
                .table(HISTORY)
                .baselineOnMigrate(true)
                .baselineVersion("0")
                .target(target)
                .placeholders(Map.of("blob", embedded() ? "blob" : "bytea"))
                .load();
    }

    /** The address without its options, which may hold a password. */
    @Override
    public String toString() {
        return url.replaceFirst("[?;].*", "");
    }
}
