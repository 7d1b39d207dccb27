package io.filebus.connection;

import io.filebus.database.EmbeddedH2;
import io.filebus.database.H2Url;
import io.filebus.database.PostgresSockets;
import io.filebus.folder.Folder;
import io.filebus.folder.Roots;
import io.filebus.home.Node;
import io.filebus.project.Connection.Database;
import io.filebus.project.Url;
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
import java.util.Objects;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** The JDBC drivers: PostgreSQL's and H2's, and those that an administrator has put in the home. */
@ApplicationScoped
public class Drivers {

    private final Map<List<Path>, List<Driver>> byJars = new ConcurrentHashMap<>();

    private final Node node;

    @Inject
    Drivers(Node node) {
        this.node = node;
    }

    /** It has no time limit. */
    Connection connect(Database database) throws SQLException {
        var properties = new Properties();
        if (database.user() != null) {
            properties.setProperty("user", database.user());
        }
        if (database.password() != null) {
            properties.setProperty("password", database.password());
        }
        if (PostgresUrl.matches(database.url())) {
            PostgresUrl.check(database.url());
            properties.setProperty("socketFactory", PostgresSockets.class.getName());
            properties.setProperty("tcpKeepAlive", "true");
        } else if (database.url().startsWith("jdbc:mariadb:")) {
            properties.setProperty("tcpKeepIdle", "" + PostgresSockets.KEEP_ALIVE_SECONDS);
            properties.setProperty("tcpKeepInterval", "" + PostgresSockets.KEEP_ALIVE_SECONDS);
        }
        for (Driver driver : byJars.computeIfAbsent(jars(), Drivers::load)) {
            if (driver.acceptsURL(database.url())) {
                return connect(driver, database, properties);
            }
        }
        throw new SQLException("No JDBC driver takes " + new Url(database.url())
                + ". Check the URL, or put the driver's jar in " + node.home().drivers() + ".");
    }

    private Connection connect(Driver driver, Database database, Properties properties) throws SQLException {
        String url = database.url();
        try {
            return H2Url.matches(url)
                    ? EmbeddedH2.limit(driver.connect(H2Url.confine(url, Roots.of(node)), properties))
                    : driver.connect(url, properties);
        } catch (SQLException | RuntimeException e) {
            // Drivers quote the URL, password and all, so the cause is not passed on.
            String message =
                    new Url(url).hideIn(Objects.toString(e.getMessage(), e.toString())) + PostgresUrl.advice(url);
            throw e instanceof SQLException sql
                    ? new SQLException(message, sql.getSQLState(), sql.getErrorCode())
                    : new SQLException(message);
        }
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
