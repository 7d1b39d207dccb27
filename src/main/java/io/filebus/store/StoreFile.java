package io.filebus.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.RandomAccessStore;
import org.jspecify.annotations.Nullable;

/**
 * Frees the space in H2's file. H2 writes each commit to a new chunk, and reuses a chunk when no page in it is live and
 * it is 45 s old, in the hope that the disk has the newer pages by then. A burst writes a gigabyte in that time. Here a
 * chunk is reused as soon as the newer pages have been forced to the disk, and never before.
 *
 * <p>The thread that would move the last live pages out of a chunk does not run without a write delay, so this also
 * does its work.
 */
final class StoreFile {
    /** After a kill, H2 finds its last commit by following up to 21 chunks from the one that the file's header names. */
    private static final int VERSIONS_KEPT = 24;

    /** How full the chunks and the file are kept. While much is written, compacting would slow the writers. */
    private static final int FILLED_PERCENT = 75;

    private static final int FILLED_PERCENT_WHEN_BUSY = 50;
    private static final long BUSY_BYTES = 256 << 10;
    private static final long SMALL_FILE_BYTES = 16 << 20;
    private static final int REWRITTEN_BYTES = 2 << 20;

    /** A chunk that is larger than this is never moved. */
    private static final int MOVED_BYTES = 32 << 20;

    /** A version that is on the disk. While it is registered as in use, H2 writes over none of its chunks. */
    private record Forced(MVStore pages, MVStore.TxCounter version, int usualRetention) {}

    private @Nullable Forced forced;
    private long writtenBytes;

    /** To be called about once a second. */
    synchronized void compact(Connection connection) throws SQLException {
        var session = (SessionLocal) connection.unwrap(JdbcConnection.class).getSession();
        MVStore pages = session.getDatabase().getStore().getMvStore();
        force(pages);
        if (pages.getFileStore().size() > SMALL_FILE_BYTES) {
            int wanted = figure(pages, "FILE_WRITE_BYTES") - writtenBytes > BUSY_BYTES
                    ? FILLED_PERCENT_WHEN_BUSY
                    : FILLED_PERCENT;
            // This rate leaves out the chunks that only wait to be reused, for which rewriting would do nothing.
            if (figure(pages, "CHUNKS_FILL_RATE_RW") < wanted && pages.compact(wanted, REWRITTEN_BYTES)) {
                pages.commit();
            }
            ((RandomAccessStore) pages.getFileStore()).compactMoveChunks(wanted, MOVED_BYTES, pages);
            writtenBytes = figure(pages, "FILE_WRITE_BYTES");
        }
    }

    /** After a failed write H2 opens the file anew, with other {@code pages} and its usual settings. */
    @SuppressWarnings("ReferenceEquality")
    private void force(MVStore pages) {
        Forced before = forced != null && forced.pages() == pages ? forced : null;
        if (before != null && before.version().version == pages.getCurrentVersion()) {
            return;
        }
        MVStore.TxCounter version = pages.registerVersionUsage();
        try {
            // This waits for a chunk of that version which is still being written.
            pages.commit();
            pages.sync();
        } catch (RuntimeException e) {
            pages.deregisterVersionUsage(version);
            throw e;
        }
        forced = new Forced(pages, version, before == null ? pages.getRetentionTime() : before.usualRetention());
        if (before == null) {
            pages.setVersionsToKeep(VERSIONS_KEPT);
            pages.setRetentionTime(0);
        } else {
            pages.deregisterVersionUsage(before.version());
        }
    }

    private static long figure(MVStore pages, String name) {
        Map<String, String> figures = new HashMap<>();
        pages.getFileStore().populateInfo(figures::put);
        return Long.parseLong(Objects.requireNonNull(figures.get("info." + name)));
    }

    /** Leaves the file to H2 again, which compacts it when it closes. */
    synchronized void release() {
        if (forced != null) {
            forced.pages().setRetentionTime(forced.usualRetention());
            forced.pages().setVersionsToKeep(0);
            forced.pages().deregisterVersionUsage(forced.version());
            forced = null;
        }
    }
}
