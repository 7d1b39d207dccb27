package io.filebus.bus;

import java.io.Closeable;
import java.io.IOException;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** A stream of rows, a block at a time. Used by one thread at a time. */
public interface Portions extends Closeable {
    /** The next portion, or null after the last. The same input and settings always give the same portions. */
    @Nullable
    Portion next() throws IOException;

    /** Roughly the memory that making the next portion takes, if that is known beforehand. */
    default long nextBytes() throws IOException {
        return 0;
    }

    /** Portions that are already in memory, or are made as they are asked for. */
    static Portions of(Iterable<Portion> portions) {
        Iterator<Portion> rest = portions.iterator();
        return new Portions() {
            @Override
            public @Nullable Portion next() {
                return rest.hasNext() ? rest.next() : null;
            }

            @Override
            public void close() {}
        };
    }
}
