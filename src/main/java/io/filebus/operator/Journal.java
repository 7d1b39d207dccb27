package io.filebus.operator;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One note about one output of one load, which survives a crash once {@link #write} has returned. */
public interface Journal {
    /** Null until something is written. */
    @Nullable
    String read() throws IOException;

    void write(String note) throws IOException;
}
