package io.filebus.engine;

import io.filebus.bus.Portion;
import io.filebus.bus.Portions;
import io.filebus.operator.Flow;
import io.filebus.project.Parameters;
import java.io.Closeable;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads a file as one digest for each record. */
final class RecordDigests implements Closeable {
    private final Portions portions;
    private final RowDigest rows;
    private final Runnable check;
    private long[] digests = {};
    private int at;
    private long count;

    RecordDigests(FileSource source, Flow flow, Parameters parameters, Runnable check) throws IOException {
        RowSource.Opened opened = source.open(flow, parameters);
        this.portions = opened.portions();
        this.rows = new RowDigest(Objects.requireNonNull(opened.reading()));
        this.check = check;
    }

    boolean hasNext() throws IOException {
        while (at == digests.length) {
            check.run();
            Portion portion = portions.next();
            if (portion == null) {
                return false;
            }
            digests = rows.ofEach(portion);
            at = 0;
        }
        return true;
    }

    /** Given that it {@link #hasNext has one}. */
    long next() {
        count++;
        return digests[at++];
    }

    /** The records that have been taken or skipped. */
    long count() {
        return count;
    }

    /** Skips at most so many records, and says whether the next then has the digest. */
    boolean skipTo(long digest, int most) throws IOException {
        for (int skipped = 0; skipped <= most && hasNext(); skipped++, next()) {
            if (digests[at] == digest) {
                return true;
            }
        }
        return false;
    }

    /** Takes as many records as the sample was made of, and says whether they give it. */
    boolean startWith(RowDigest.Value sample) throws IOException {
        if (!skipTo(sample.first(), 0)) {
            return false;
        }
        while (count < sample.records() && hasNext()) {
            rows.add(next());
        }
        return rows.value().equals(sample);
    }

    /** Takes all records, and gives their digest for the ledger. */
    @Nullable
    String sampleToKeep() throws IOException {
        while (hasNext()) {
            rows.add(next());
        }
        return rows.toKeep();
    }

    @Override
    public void close() throws IOException {
        portions.close();
    }
}
