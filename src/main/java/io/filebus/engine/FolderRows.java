package io.filebus.engine;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Conversion;
import io.filebus.bus.Portion;
import io.filebus.bus.Spelling;
import io.filebus.bus.Values;
import io.filebus.folder.Folder;
import io.filebus.folder.Glob;
import io.filebus.folder.Listing;
import io.filebus.folder.Stamp;
import io.filebus.operator.InputRows;
import io.filebus.pickup.Folders;
import io.filebus.project.FileTime;
import io.filebus.project.InputFolder;
import io.filebus.project.InvalidException;
import io.filebus.project.Parameters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/** The rows of an {@code inputFolder}: an entry of the folder each, in ascending order of the chosen time. */
final class FolderRows implements InputRows {
    private static final int BLOCK_ROWS = 4096;

    private record Entry(String location, String type, Stamp stamp) {}

    private final Folder folder;
    private final List<Entry> entries = new ArrayList<>();
    private int next;

    FolderRows(InputFolder input, Parameters parameters, Folders folders) throws IOException {
        folder = folders.folder(parameters.fill(input.connection()));
        String start =
                Folder.asFolder(folder.locate(folder.resolve(parameters.fill(Objects.toString(input.folder(), "")))));
        List<String> subfolders = new ArrayList<>();
        Listing.of(folder, start, subfolder -> subfolders.add(subfolder) && Boolean.TRUE.equals(input.subfolders()))
                .forEach((location, stamp) -> entries.add(new Entry(location, "File", stamp)));
        for (String subfolder : subfolders) {
            var attributes = Files.readAttributes(folder.base().resolve(subfolder), BasicFileAttributes.class);
            entries.add(new Entry(subfolder.substring(0, subfolder.length() - 1), "Directory", Stamp.of(attributes)));
        }
        var mask = new Glob(parameters.fill(Objects.toString(input.mask(), "*")));
        Function<Entry, Instant> time = entry -> Values.storable(
                input.time() == FileTime.CREATED
                        ? entry.stamp().created()
                        : entry.stamp().modified());
        Instant after = bound(input.after(), parameters).orElse(Instant.MIN);
        Instant before = bound(input.before(), parameters).orElse(Instant.MAX);
        entries.removeIf(entry -> !mask.matches(entry.location().substring(start.length()))
                || !time.apply(entry).isAfter(after)
                || !time.apply(entry).isBefore(before));
        entries.sort(Comparator.comparing(time).thenComparing(Entry::location));
    }

    /** No bound if the setting is only a parameter that has no value yet. A time without a zone is in UTC. */
    private static Optional<Instant> bound(@Nullable String setting, Parameters parameters) {
        Matcher reference = Parameters.REFERENCE.matcher(Objects.toString(setting, ""));
        if (setting == null || (reference.matches() && parameters.value(reference.group(1)) == null)) {
            return Optional.empty();
        }
        String text = parameters.fill(setting);
        if (new Conversion(ColumnType.DATE_TIME, Spelling.PLAIN).value(text) instanceof LocalDateTime time) {
            return Optional.of(time.toInstant(ZoneOffset.UTC));
        }
        if (new Conversion(ColumnType.INSTANT, Spelling.PLAIN).value(text) instanceof Instant time) {
            return Optional.of(time);
        }
        throw new InvalidException(
                "", "Expected a time such as 2026-01-31T08:00:00Z to filter the folder by, found \"" + text + "\".");
    }

    @Override
    public List<BusColumn> columns() {
        return InputFolder.COLUMNS;
    }

    @Override
    public @Nullable Portion next() {
        if (next == entries.size()) {
            return null;
        }
        int first = next;
        next = Math.min(first + BLOCK_ROWS, entries.size());
        List<List<Object>> rows =
                entries.subList(first, next).stream().map(this::row).toList();
        return new Portion(Block.of(InputFolder.COLUMNS, "", first + 1L, rows), List.of());
    }

    private List<Object> row(Entry entry) {
        Stamp stamp = entry.stamp();
        String path = folder.base().resolve(entry.location()).toString();
        return List.of(
                Folder.fileName(entry.location()),
                path,
                entry.type(),
                stamp.size(),
                Values.storable(stamp.created()),
                Values.storable(stamp.modified()));
    }

    @Override
    public void close() {}
}
