package io.filebus.folder;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The files that programs on this machine have open, as far as Linux shows them to the server's user. A file that is not
 * among them may still be open: for another user, in another container or on another machine.
 */
public final class OpenFiles {
    private final Set<Path> paths = new HashSet<>();

    private OpenFiles() {}

    public static OpenFiles now() {
        var open = new OpenFiles();
        for (Path process : entries(Path.of("/proc"), "[0-9]*")) {
            for (Path descriptor : entries(process.resolve("fd"), "*")) {
                try {
                    open.paths.add(Files.readSymbolicLink(descriptor));
                } catch (IOException e) {
                    // It has been closed since it was listed.
                }
            }
        }
        return open;
    }

    private static List<Path> entries(Path folder, String glob) {
        List<Path> found = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
            entries.forEach(found::add);
        } catch (IOException | DirectoryIteratorException e) {
            // The process has ended or is another user's, or this is not Linux.
        }
        return found;
    }

    public boolean has(Path file) throws IOException {
        return Folder.isLocal(file) && Files.exists(file) && paths.contains(file.toRealPath());
    }
}
