package io.filebus.folder;

import java.io.IOException;
import org.apache.commons.io.function.IORunnable;

/**
 * Keeps all other workers, on every node, from a file name between finding it free and taking it. Java has no rename
 * that refuses a taken name in one step, nor has NFS. A hard link would, but a kill would then leave both names.
 */
public interface NameLock {
    void holding(String name, IORunnable rename) throws IOException;
}
