package io.filebus.format;

import io.filebus.bus.Block;
import java.io.Closeable;
import java.io.IOException;

/** Writes blocks to a stream in one format. Closing it completes the document and closes the stream. */
public interface BlockWriter extends Closeable {
    void write(Block block) throws IOException;
}
