package io.filebus.connection;

import io.filebus.bus.Block;
import io.filebus.connection.sftp.Copies;
import io.filebus.connection.sftp.SftpSessions;
import io.filebus.database.LoadId;
import io.filebus.engine.Endpoints;
import io.filebus.fault.TimeLimit;
import io.filebus.folder.Folder;
import io.filebus.folder.NameLock;
import io.filebus.folder.Roots;
import io.filebus.home.Node;
import io.filebus.project.Connection;
import io.filebus.project.InvalidException;
import io.filebus.project.OutputQueue;
import io.filebus.project.Parameters;
import io.filebus.project.Sftp;
import io.filebus.store.ConnectionStore;
import io.filebus.store.NameLocks;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedExecutorService;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.jms.JMSRuntimeException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Turns the names of connections into folders and databases. */
@ApplicationScoped
public class Site implements Endpoints {
    private final ConnectionStore connections;
    private static final Duration FOLDER_LIMIT = Duration.ofSeconds(15);

    @Resource
    private ManagedExecutorService threads;

    private final TimeLimit folderCalls = new TimeLimit(FOLDER_LIMIT, work -> threads.execute(work), System::nanoTime);
    private final DatabaseWatch databases;
    private final SftpSessions sessions;
    private final NameLocks nameLocks;
    private final Broker broker;
    private final Node node;

    @Inject
    Site(
            ConnectionStore connections,
            DatabaseWatch databases,
            SftpSessions sessions,
            NameLocks nameLocks,
            Broker broker,
            Node node) {
        this.connections = connections;
        this.databases = databases;
        this.sessions = sessions;
        this.nameLocks = nameLocks;
        this.broker = broker;
        this.node = node;
    }

    public Roots roots() {
        return Roots.of(node);
    }

    /** The connection with its secrets, which must be of the given kind. */
    public <T extends Connection> T connection(String name, Class<T> kind) {
        Connection connection = connections
                .unlock(name)
                .orElseThrow(() -> new InvalidException("", "There is no connection " + name + "."));
        if (!kind.isInstance(connection)) {
            throw new InvalidException(
                    "",
                    "The connection " + name + " is not a "
                            + kind.getSimpleName().toLowerCase(Locale.ROOT) + ".");
        }
        return kind.cast(connection);
    }

    @Override
    public Folder folder(String name) throws IOException {
        return folder(connection(name, Connection.Folder.class));
    }

    public Folder folder(Connection.Folder connection) throws IOException {
        if (connection.sftp() != null) {
            return sessions.folder(connection.sftp(), connection.path());
        }
        Roots roots = roots();
        try {
            // Resolving looks at the folder. On a share that hangs, that call never returns.
            return new Folder(
                    folderCalls.call(
                            connection.path(),
                            () -> new Folder(roots.allowed().getFirst(), roots).resolve(connection.path()),
                            late -> {}),
                    roots);
        } catch (TimeoutException e) {
            throw new IOException(connection.path() + " does not answer", e);
        }
    }

    /** The SFTP account that a folder is in, or empty for one on this machine. It contacts no server. */
    @Override
    public Optional<Sftp> account(String name) {
        return connections
                .find(name)
                .map(saved -> saved.document() instanceof Connection.Folder folder ? folder.sftp() : null);
    }

    @Override
    public @Nullable String encodingHint(String name) {
        return connections
                .find(name)
                .map(saved -> saved.document() instanceof Connection.Folder folder ? folder.encodingHint() : null)
                .orElse(null);
    }

    @Override
    public java.sql.Connection database(String name) throws SQLException {
        return databases.connect(name, connection(name, Connection.Database.class));
    }

    @Override
    public Path path(String connection, String relative) throws IOException {
        return folder(connection).resolve(relative);
    }

    @Override
    public NameLock nameLock() {
        return nameLocks;
    }

    @Override
    public Closeable localCopies(Folder folder, List<String> locations, Runnable progress) {
        return Copies.of(folder, locations, progress);
    }

    @Override
    public void send(OutputQueue output, Block block, LoadId load, long firstRow, Parameters parameters)
            throws IOException {
        Connection.Queue target = output.connection() == null
                ? broker.own()
                : connection(parameters.fill(output.connection()), Connection.Queue.class);
        try {
            QueueSender.send(broker.open(target), output, block, load, firstRow, parameters);
        } catch (JMSRuntimeException e) {
            throw new IOException(
                    Broker.explain(output.connection() == null ? "" : parameters.fill(output.connection()), e), e);
        }
    }
}
