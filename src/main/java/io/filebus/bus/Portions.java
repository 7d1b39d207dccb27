package io.filebus.bus;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A stream of rows, a block at a time. Used by one thread at a time. */
public interface Portions extends Closeable {
    /** The next portion, or null after the last. The same input and settings always give the same portions. */
    @Nullable
    Portion next() throws IOException;
}
