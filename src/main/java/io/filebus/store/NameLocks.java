package io.filebus.store;

import io.filebus.folder.NameLock;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.DataSource;
import org.apache.commons.io.function.IORunnable;

/** Locks on file names: in memory for a lone node, and in PostgreSQL, which frees those of a node that dies. */
@ApplicationScoped
public class NameLocks implements NameLock {
    private final Map<String, CompletableFuture<Boolean>> held = new ConcurrentHashMap<>();

    @Inject
    private Store store;

    @Resource(lookup = Store.DATA_SOURCE)
    private DataSource dataSource;

    @Override
    public void holding(String name, IORunnable rename) throws IOException {
        if (store.embedded()) {
            inMemory(name, rename);
        } else {
            inStore(name, rename);
        }
    }

    private void inMemory(String name, IORunnable rename) throws IOException {
        var released = new CompletableFuture<Boolean>();
        for (var other = held.putIfAbsent(name, released); other != null; other = held.putIfAbsent(name, released)) {
            other.join();
        }
        try {
            rename.run();
        } finally {
            held.remove(name, released);
            released.complete(true);
        }
    }

    private void inStore(String name, IORunnable rename) throws IOException {
        try {
            store.inTransaction(() -> {
                try (var connection = dataSource.getConnection();
                        var lock =
                                connection.prepareStatement("select pg_advisory_xact_lock(hashtextextended(?, 0))")) {
                    lock.setString(1, "file name " + name);
                    lock.execute();
                    rename.run();
                } catch (SQLException e) {
                    throw new UncheckedIOException(new IOException(e.getMessage(), e));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }
}
