package io.filebus.memory;

import java.util.concurrent.Executor;
import org.apache.commons.lang3.function.FailableSupplier;
import org.jspecify.annotations.Nullable;

/**
 * How code that fills the heap draws on the {@link Share} of the work that called it. Outside a share, as on the
 * command line, nothing is counted.
 */
public final class Memory {
    private static final ThreadLocal<@Nullable Share> SHARE = new ThreadLocal<>();

    /** Smaller steps are not worth counting. */
    private static final long LEAST_STEP = 256 << 10;

    private Memory() {}

    /** For memory that stays in use from one step to the next. */
    public static Hold hold() {
        return new Hold(share());
    }

    /**
     * Says that one step, such as making a record or writing a block, is about to use so many bytes. The steps of a
     * share follow each other, so only the largest counts. Throws a {@link NoMemoryException} if there is no room.
     */
    public static void step(long bytes) {
        Share share = bytes < LEAST_STEP ? null : share();
        if (share != null) {
            share.step(bytes);
        }
    }

    /** The most that work may come to need which cannot know its need beforehand. A refusal asks for a heap that has it. */
    public static void neverMoreThan(long bytes) {
        Share share = share();
        if (share != null) {
            share.neverMoreThan(bytes);
        }
    }

    /** The same threads, whose tasks draw on the caller's share. */
    public static Executor shared(Executor threads) {
        Share share = share();
        return task -> threads.execute(() -> drawingOn(share, () -> {
            task.run();
            return true;
        }));
    }

    static <T, X extends Throwable> T drawingOn(@Nullable Share share, FailableSupplier<T, X> work) throws X {
        Share outer = share();
        SHARE.set(share);
        try {
            return work.get();
        } finally {
            SHARE.set(outer);
        }
    }

    private static @Nullable Share share() {
        return SHARE.get();
    }
}
