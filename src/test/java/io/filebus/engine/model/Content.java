package io.filebus.engine.model;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * What is in a file: the rows of a CSV, or those of each entry of a zip.
 *
 * @param cutOff whether the last line has no end, so that it may still grow
 */
record Content(List<List<Row>> entries, boolean zipped, boolean cutOff) {
    /** Where a row is. The entry of a plain file is "". */
    record Spot(String entry, long line) {}

    private static final int FIRST_LINE = 2;

    static Content csv(List<Row> rows, boolean cutOff) {
        return new Content(List.of(rows), false, cutOff);
    }

    Spot spot(int entry, int row) {
        return new Spot(zipped ? "part" + entry + ".csv" : "", (long) row + FIRST_LINE);
    }

    String extension() {
        return zipped ? ".zip" : ".csv";
    }

    int size() {
        return entries.stream().mapToInt(List::size).sum();
    }

    boolean startsWith(Content other) {
        return equals(other) || (!zipped && !other.zipped && text(0).startsWith(other.text(0)));
    }

    /** A zip file that is saved again has other bytes, so only its rows tell. */
    boolean hasRowsOf(Content other) {
        List<Row> rows = entries.stream().flatMap(List::stream).toList();
        return startsWith(other)
                || (zipped
                        && size() > other.size()
                        && rows.subList(0, other.size())
                                .equals(other.entries.stream()
                                        .flatMap(List::stream)
                                        .toList()));
    }

    /** Whether the row was the last of the shorter content, and was cut off there. */
    boolean completes(Content shorter, Spot spot) {
        int last = shorter.size() - 1;
        return shorter.cutOff
                && spot.equals(spot(0, last))
                && startsWith(shorter)
                && !entries.getFirst()
                        .get(last)
                        .equals(shorter.entries.getFirst().get(last));
    }

    private String text(int entry) {
        return Stream.concat(Stream.of(Row.HEADER), entries.get(entry).stream().map(Row::toString))
                .collect(Collectors.joining("\n", "", cutOff ? "" : "\n"));
    }

    byte[] bytes() throws IOException {
        if (!zipped) {
            return text(0).getBytes(StandardCharsets.UTF_8);
        }
        var bytes = new ByteArrayOutputStream();
        try (var zip = new ZipOutputStream(bytes)) {
            for (int at = 0; at < entries.size(); at++) {
                var entry = new ZipEntry(spot(at, 0).entry());
                entry.setTime(0);
                zip.putNextEntry(entry);
                zip.write(text(at).getBytes(StandardCharsets.UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    @Override
    public String toString() {
        return entries.stream()
                        .map(rows -> rows.stream().map(Row::toString).collect(Collectors.joining(" ", "[", "]")))
                        .collect(Collectors.joining())
                + (cutOff ? " without a line end" : "");
    }
}
