package io.filebus.operator;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.io.FilenameUtils;

/** Names files without ever replacing one. */
final class Mover {
    private Mover() {}
    /** The path itself if it is free, or else the first free one with a number before its extension. */
    static Path freePath(Path wanted, Set<Path> promised) {
        Predicate<Path> free = path -> !promised.contains(path) && !Files.exists(path, LinkOption.NOFOLLOW_LINKS);
        if (free.test(wanted)) {
            return wanted;
        }
        // A daily file leaves thousands of numbered copies, so the end of them is found by doubling and halving.
        int taken = 0;
        int open = 1;
        for (; !free.test(numbered(wanted, open)); open *= 2) {
            taken = open;
        }
        while (open - taken > 1) {
            int middle = (taken + open) >>> 1;
            if (free.test(numbered(wanted, middle))) {
                open = middle;
            } else {
                taken = middle;
            }
        }
        return numbered(wanted, open);
    }

    private static Path numbered(Path path, int number) {
        String name = String.valueOf(path.getFileName());
        String stem = FilenameUtils.removeExtension(name);
        return path.resolveSibling(stem + "-" + number + name.substring(stem.length()));
    }

    static void move(Path from, Path to) throws IOException {
        Files.createDirectories(requireNonNull(to.getParent()));
        Files.move(from, to);
    }

    static void force(Path path) throws IOException {
        try (var channel = FileChannel.open(path)) {
            channel.force(true);
        }
    }
}
