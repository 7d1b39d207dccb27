package io.filebus.engine.model;

import io.filebus.bus.Block;
import io.filebus.database.LoadId;
import io.filebus.engine.Endpoints;
import io.filebus.folder.Folder;
import io.filebus.folder.NameLock;
import io.filebus.project.OutputQueue;
import io.filebus.project.Parameters;
import io.filebus.project.Sftp;
import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;

/** One node's way to the folders, the databases and the broker. */
final class NodeEndpoints implements Endpoints {
    private final World world;
    private final Consumer<Call> calls;
    private final List<Connection> sessions = new ArrayList<>();

    NodeEndpoints(World world, Consumer<Call> calls) {
        this.world = world;
        this.calls = calls;
    }

    @Override
    public Connection database(String connection) throws SQLException {
        JdbcConnection session = world.databases.connect(connection);
        sessions.add(session);
        onSession(session, Call.DATABASE_OPEN);
        return (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    boolean commits = method.getName().equals("commit");
                    if (commits || method.getName().endsWith("Statement")) {
                        onSession(session, commits ? Call.DATABASE_COMMIT : Call.DATABASE_STATEMENT);
                        // Only a frozen worker can hold a lock, and it does not wake while another waits.
                        ((SessionLocal) session.getSession()).setLockTimeout(1);
                    }
                    Object result;
                    try {
                        result = method.invoke(session, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                    if (commits) {
                        onSession(session, Call.DATABASE_COMMITTED);
                    }
                    return result;
                });
    }

    private void onSession(Connection session, Call call) throws SQLException {
        try {
            calls.accept(call);
        } catch (Outage e) {
            session.close();
        }
        if (session.isClosed()) {
            throw new SQLException("The connection is lost.", "08006");
        }
    }

    /** Rolls back what the node has not committed, as a database does for a client that has gone. */
    void endSessions() {
        try {
            for (Connection session : sessions) {
                session.close();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        sessions.clear();
    }

    @Override
    public void send(OutputQueue output, Block block, LoadId load, long firstRow, Parameters parameters) {
        calls.accept(Call.SEND);
        world.queues
                .computeIfAbsent(output.queue(), none -> new HashMap<>())
                .putIfAbsent(
                        new UUID(load.id().getMostSignificantBits(), load.id().getLeastSignificantBits() + firstRow),
                        Row.of(block));
        calls.accept(Call.SENT);
    }

    @Override
    public Folder folder(String connection) throws IOException {
        onDisk(Call.FOLDER);
        return new Folder(world.root.resolve(connection), world.roots);
    }

    @Override
    public Path path(String connection, String relative) throws IOException {
        return folder(connection).resolve(relative);
    }

    @Override
    public NameLock nameLock() {
        return (name, rename) -> {
            onDisk(Call.RENAME);
            rename.run();
            onDisk(Call.RENAMED);
        };
    }

    private void onDisk(Call call) throws IOException {
        try {
            calls.accept(call);
        } catch (Outage e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public Optional<Sftp> account(String connection) {
        return Optional.empty();
    }

    @Override
    public String encodingHint(String connection) {
        return null;
    }

    @Override
    public Closeable localCopies(Folder folder, List<String> locations, Runnable progress) {
        return () -> {};
    }
}
