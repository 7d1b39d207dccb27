package io.filebus.folder;

import io.filebus.home.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The folders under which files may be touched, less some that never may. Links are resolved before judging. */
public final class Roots {
    private final List<Path> allowed;
    private final List<Path> forbidden;

    /** Each of the folders is resolved once, since that costs a system call for every part of its path. */
    private final Map<Path, Path> resolved = new ConcurrentHashMap<>();

    public Roots(List<Path> allowed, List<Path> forbidden) {
        this.allowed = List.copyOf(allowed);
        this.forbidden = List.copyOf(forbidden);
    }

    /** The node's file roots, less its home's private folders. */
    public static Roots of(Node node) {
        return new Roots(node.environment().fileRoots(node.home()), node.home().privateFolders());
    }

    public List<Path> allowed() {
        return allowed;
    }

    public List<Path> forbidden() {
        return forbidden;
    }
    /** The path made absolute and normal, which need not exist yet; an {@link OutsideRootsException} if it is outside. */
    public Path confine(Path path) throws IOException {
        Path normal = path.toAbsolutePath().normalize();
        if (!Folder.isLocal(normal)) {
            return confineRemote(normal);
        }
        Path real = real(normal);
        if (!under(real, allowed) || under(real, forbidden)) {
            throw new OutsideRootsException(path, allowed);
        }
        return normal;
    }

    /** Servers differ in how they resolve links and backslashes, so below a root there may be neither. */
    private Path confineRemote(Path normal) throws IOException {
        Path step = allowed.stream()
                .filter(root -> normal.startsWith(root) && !normal.toString().contains("\\"))
                .findFirst()
                .orElseThrow(() -> new OutsideRootsException(normal + " is outside the connection's folder"));
        try {
            while (step.getNameCount() < normal.getNameCount()) {
                step = step.resolve(normal.getName(step.getNameCount()));
                if (Files.readAttributes(step, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                        .isSymbolicLink()) {
                    throw new OutsideRootsException(step + " is a link, and those are not followed over SFTP");
                }
            }
        } catch (NoSuchFileException e) {
            // What does not exist yet is no link.
        }
        return normal;
    }

    private boolean under(Path real, List<Path> folders) throws IOException {
        // First without looking at the other folders, one of which may be a share that hangs.
        if (folders.stream().anyMatch(real::startsWith)) {
            return true;
        }
        for (Path folder : folders) {
            Path root = resolved.get(folder);
            if (root == null) {
                root = real(folder);
                resolved.put(folder, root);
            }
            if (real.startsWith(root)) {
                return true;
            }
        }
        return false;
    }

    /** A link that leads nowhere is an error, since what is written through it could land anywhere. */
    public static Path real(Path path) throws IOException {
        Path parent = path.getParent();
        if (parent == null || Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            return path.toRealPath();
        }
        return real(parent).resolve(path.getFileName());
    }
}
