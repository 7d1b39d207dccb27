package io.filebus.folder;

import io.filebus.home.FileNames;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystems;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Objects;

/** A connection's folder, on any file system. Places in it are called locations: paths from it, with forward slashes. */
public record Folder(Path base, Roots roots) {
    /** The path of a location, which may also be absolute, provided that it stays under the roots. */
    public Path resolve(String location) throws IOException {
        try {
            return roots.confine(base.resolve(location));
        } catch (InvalidPathException e) {
            throw new IOException(FileNames.explain(e), e);
        }
    }

    /** The location of a path; absolute if the path is not under this folder. */
    public String locate(Path path) {
        Path shown = path.startsWith(base) ? base.relativize(path) : path;
        return shown.toString().replace(base.getFileSystem().getSeparator(), "/");
    }

    /** The location with a slash at its end, as that of a folder has, unless it is the base itself. */
    public static String asFolder(String location) {
        return location.isEmpty() || location.endsWith("/") ? location : location + "/";
    }

    /** Whether the path is on this machine or a share mounted on it, and not on an SFTP server. */
    public static boolean isLocal(Path path) {
        return path.getFileSystem().equals(FileSystems.getDefault());
    }

    public static String fileName(String location) {
        return location.substring(location.lastIndexOf('/') + 1);
    }

    /** The part of a location before its file name, with the slash. */
    public static String parent(String location) {
        return location.substring(0, location.lastIndexOf('/') + 1);
    }

    /** A fault of the file system in words. Java's own message is often only the path. */
    public static String explain(IOException fault) {
        return switch (fault) {
            case NoSuchFileException e -> e.getFile() + " does not exist";
            case AccessDeniedException e -> "no permission for " + e.getFile();
            case NotDirectoryException e -> e.getFile() + " is not a folder";
            case FileAlreadyExistsException e -> e.getFile() + " is in the way";
            default -> Objects.toString(fault.getMessage(), fault.toString());
        };
    }
}
