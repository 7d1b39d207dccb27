package io.filebus.folder;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A path that leads outside the folders that Filebus may use. */
public final class OutsideRootsException extends IOException {
    private static final long serialVersionUID = 1;

    OutsideRootsException(String message) {
        super(message);
    }

    OutsideRootsException(Path path, List<Path> roots) {
        super(path + " is outside the file roots " + roots + ". FILEBUS_FILE_ROOTS sets them.");
    }
}
