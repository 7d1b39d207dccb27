package io.filebus.store;

import io.filebus.home.Node;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.sql.SQLException;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.RandomAccessStore;

/**
 * Keeps the embedded store's file near the size of its content. H2 writes each commit to a new chunk, and reuses a
 * chunk only when no page in it is live. The thread that would move the last live pages out does not run without a
 * write delay, so this does its work.
 */
@ApplicationScoped
public class Compaction {
    private static final int CHUNKS_FILLED_PERCENT = 70;
    private static final int FILE_FILLED_PERCENT = 50;
    private static final int BYTES_A_ROUND = 8 << 20;

    private final Store store;
    private final Node node;

    @Inject
    Compaction(Store store, Node node) {
        this.store = store;
        this.node = node;
    }

    public void round() throws SQLException {
        if (store.embedded()) {
            // The pool would not let H2's own connection be seen.
            try (var connection = node.unpooledStore().getConnection()) {
                compact(connection);
            }
        }
    }

    static void compact(java.sql.Connection connection) throws SQLException {
        var session = (SessionLocal) connection.unwrap(JdbcConnection.class).getSession();
        MVStore pages = session.getDatabase().getStore().getMvStore();
        if (pages.compact(CHUNKS_FILLED_PERCENT, BYTES_A_ROUND)) {
            pages.commit();
            // The copies are on the disk before the chunks that they came from can be written over.
            pages.sync();
        }
        if (pages.getFileStore().size() > 4L * BYTES_A_ROUND) {
            ((RandomAccessStore) pages.getFileStore()).compactMoveChunks(FILE_FILLED_PERCENT, BYTES_A_ROUND, pages);
        }
    }
}
