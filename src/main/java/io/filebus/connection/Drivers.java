package io.filebus.connection;

import io.filebus.folder.Folder;
import io.filebus.home.Node;
import io.filebus.project.Connection.Database;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The JDBC drivers: PostgreSQL's and H2's, and those that an administrator has put in the home. */
@ApplicationScoped
public class Drivers {
    private static final String CONNECT_SECONDS = "10";

    private final Map<List<Path>, List<Driver>> byJars = new ConcurrentHashMap<>();

    private final Node node;

    @Inject
    Drivers(Node node) {
        this.node = node;
    }

    public Connection connect(Database database) throws SQLException {
        var properties = new Properties();
        if (database.user() != null) {
            properties.setProperty("user", database.user());
        }
        if (database.password() != null) {
            properties.setProperty("password", database.password());
        }
        if (database.url().startsWith("jdbc:postgresql:")) {
            properties.setProperty("loginTimeout", CONNECT_SECONDS);
            properties.setProperty("tcpKeepAlive", "true");
        }
        for (Driver driver : byJars.computeIfAbsent(jars(), Drivers::load)) {
            if (driver.acceptsURL(database.url())) {
                return connect(driver, database, properties);
            }
        }
        throw new SQLException("No JDBC driver takes " + shown(database)
                + ". Check the URL, or put the driver's jar in " + node.home().drivers() + ".");
    }

    private static Connection connect(Driver driver, Database database, Properties properties) throws SQLException {
        try {
            return driver.connect(database.url(), properties);
        } catch (SQLException e) {
            // Drivers quote the URL, password and all, so the cause is not passed on.
            throw new SQLException(
                    String.valueOf(e.getMessage()).replace(database.url(), shown(database)),
                    e.getSQLState(),
                    e.getErrorCode());
        }
    }

    private static String shown(Database database) {
        return ((Database) database.withoutSecrets()).url();
    }

    private List<Path> jars() throws SQLException {
        try (Stream<Path> files = Files.list(node.home().drivers())) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new SQLException("Cannot list the drivers: " + Folder.explain(e), e);
        }
    }

    private static List<Driver> load(List<Path> jars) {
        try {
            var loader = new URLClassLoader(
                    FileUtils.toURLs(jars.stream().map(Path::toFile).toArray(java.io.File[]::new)),
                    ClassLoader.getSystemClassLoader());
            return ServiceLoader.load(Driver.class, loader).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
