package io.filebus.catalog;

import io.filebus.folder.Folder;
import io.filebus.folder.Glob;
import io.filebus.project.InvalidException;
import io.filebus.store.Page;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A page of a folder's entries: folders first, then files, each by name.
 *
 * @param folder the location of the folder, empty or with a slash at its end
 * @param total how many entries match the filter
 */
public record Contents(String folder, int total, List<Entry> entries) {
    /** Asking what an entry is costs a round trip on a share, so a long listing asks about no more than these. */
    private static final int MOST_ASKED = 2000;

    /**
     * A file or a folder.
     *
     * @param ignored why no project would pick the file up
     */
    public record Entry(
            String name,
            String location,
            boolean folder,
            long size,
            Instant modifiedAt,
            @Nullable String ignored) {}

    /** The filter is a part of the name, or a mask. */
    static Contents of(Folder base, String location, String filter, Page page) throws IOException {
        Path directory = within(base, location);
        String prefix = Folder.asFolder(base.locate(directory));
        Map<String, Path> listed = list(directory);
        List<String> names = new ArrayList<>(listed.keySet());
        names.removeIf(matching(filter).negate());
        names.sort(String.CASE_INSENSITIVE_ORDER.thenComparing(Comparator.naturalOrder()));
        Set<String> folders = names.stream()
                .filter(name -> names.size() <= MOST_ASKED || !name.contains("."))
                .limit(MOST_ASKED)
                .filter(name -> Files.isDirectory(Objects.requireNonNull(listed.get(name))))
                .collect(Collectors.toSet());
        names.sort(Comparator.comparing(name -> !folders.contains(name)));
        List<Entry> entries = names.stream()
                .skip(page.offset())
                .limit(Math.min(page.limit(), MOST_ASKED))
                .map(name -> entry(base, Objects.requireNonNull(listed.get(name)), prefix + name))
                .toList();
        return new Contents(prefix, names.size(), entries);
    }

    /** The path of a location, which must not leave the connection's folder. */
    static Path within(Folder base, String location) throws IOException {
        Path path = base.resolve(location);
        if (!path.startsWith(base.base())) {
            throw new InvalidException("", location + " is outside the connection's folder.");
        }
        return path;
    }

    /** The entries by name. On an SFTP server these paths know their attributes, which any other must ask for. */
    static Map<String, Path> list(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.collect(
                    Collectors.toMap(entry -> String.valueOf(entry.getFileName()), entry -> entry, (one, same) -> one));
        } catch (UncheckedIOException e) {
            throw new IOException("Cannot list " + directory, e);
        }
    }

    private static Predicate<String> matching(String filter) {
        if (!filter.contains("*") && !filter.contains("?")) {
            String part = filter.strip().toLowerCase(Locale.ROOT);
            return name -> name.toLowerCase(Locale.ROOT).contains(part);
        }
        try {
            return new Glob(filter)::matches;
        } catch (IllegalArgumentException e) {
            throw new InvalidException("filter", String.valueOf(e.getMessage()));
        }
    }

    private static Entry entry(Folder base, Path listed, String location) {
        String name = Folder.fileName(location);
        try {
            var found = Files.readAttributes(
                    Files.isSymbolicLink(listed) ? base.resolve(location) : listed, BasicFileAttributes.class);
            String ignored = found.isDirectory() ? null : Masks.objection(name).orElse(null);
            return new Entry(
                    name,
                    location,
                    found.isDirectory(),
                    found.size(),
                    found.lastModifiedTime().toInstant(),
                    ignored);
        } catch (IOException e) {
            return new Entry(name, location, false, 0, Instant.EPOCH, Folder.explain(e));
        }
    }
}
