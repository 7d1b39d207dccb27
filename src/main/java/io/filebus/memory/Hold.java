package io.filebus.memory;

import org.jspecify.annotations.Nullable;

/** The memory of one buffer or table, which counts against a {@link Share} until it is closed. For one thread at a time. */
public final class Hold implements AutoCloseable {
    /** Smaller buffers are not worth counting. */
    private static final long UNIT = 64 << 10;

    private final @Nullable Share share;
    private final int round;
    private long needed;
    private long spare;

    Hold(@Nullable Share share) {
        this.share = share;
        this.round = share == null ? 0 : share.round();
    }

    /** To be called before the memory is allocated. Throws a {@link NoMemoryException} if there is no room. */
    public void need(long bytes) {
        long counted = bytes & -UNIT;
        if (share != null && counted != needed) {
            share.hold(round, counted - needed);
            needed = counted;
        }
    }

    /** As {@link #need}, for a buffer that never shrinks. */
    public void needAtLeast(long bytes) {
        if (bytes > needed) {
            need(bytes);
        }
    }

    /** For memory that the work can do without. False, and no change, if so much is not spare. */
    public boolean wish(long bytes) {
        long counted = bytes & -UNIT;
        if (share != null && counted != spare && !share.holdSpare(round, counted - spare)) {
            return false;
        }
        spare = counted;
        return true;
    }

    @Override
    public void close() {
        need(0);
        wish(0);
    }
}
