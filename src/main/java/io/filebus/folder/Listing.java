package io.filebus.folder;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** The regular files in a folder, with their stamps. Links to folders are not followed. */
public final class Listing {
    private final Folder folder;
    private final Predicate<String> descend;
    private final Map<String, Stamp> files = new HashMap<>();

    private Listing(Folder folder, Predicate<String> descend) {
        this.folder = folder;
        this.descend = descend;
    }

    /**
     * Lists by location.
     *
     * @param start "" or a location that ends in a slash
     * @param descend says which subfolders to list too, by their location with a slash at the end
     */
    public static Map<String, Stamp> of(Folder folder, String start, Predicate<String> descend) throws IOException {
        var listing = new Listing(folder, descend);
        listing.add(folder.resolve(start), start);
        return listing.files;
    }

    private void add(Path directory, String prefix) throws IOException {
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            for (Path entry : entries) {
                String location = prefix + entry.getFileName();
                try {
                    addEntry(entry, location);
                } catch (NoSuchFileException | AccessDeniedException e) {
                    // Gone since the folder was read, or a subfolder that is closed to us: the rest is still listed.
                }
            }
        } catch (DirectoryIteratorException e) {
            throw new IOException("Cannot list " + directory, e);
        }
    }

    private void addEntry(Path entry, String location) throws IOException {
        Stamp stamp = Stamp.read(entry, LinkOption.NOFOLLOW_LINKS);
        if (stamp != null) {
            files.put(location, stamp);
        } else if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
            if (descend.test(location + "/")
                    && folder.roots().forbidden().stream().noneMatch(entry::equals)) {
                add(entry, location + "/");
            }
        } else if (Files.isRegularFile(entry)) {
            Stamp.of(entry).ifPresent(linked -> files.put(location, linked));
        }
    }
}
