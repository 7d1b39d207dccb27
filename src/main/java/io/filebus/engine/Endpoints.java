package io.filebus.engine;

import io.filebus.folder.Folder;
import io.filebus.output.Destinations;
import io.filebus.pickup.Folders;
import java.io.Closeable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All connections, by name. */
public interface Endpoints extends Destinations, Folders {
    /** Null also if the connection is gone, as that of a project's earlier version may be. */
    @Nullable
    String encodingHint(String connection);

    /** Until the result is closed, each of the files that is on another server is fetched only once. {@code progress} runs as its bytes come. */
    Closeable localCopies(Folder folder, List<String> locations, Runnable progress);
}
