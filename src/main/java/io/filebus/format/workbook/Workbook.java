package io.filebus.format.workbook;

import io.filebus.bus.RefusedException;
import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.layout.Format;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOCase;
import org.jspecify.annotations.Nullable;

/** An open file that has worksheets. */
public interface Workbook extends Closeable {
    /** A worksheet. Its workbook finds the cells by {@code id}. */
    record Sheet(String name, boolean hidden, String id) {}

    /** In their order. */
    List<Sheet> sheets() throws IOException;

    /** For a look at one of several sheets. Closing the reader leaves the workbook open. */
    RecordReader rows(Sheet sheet) throws IOException;

    /** The file, or a smaller workbook with the sheet that is quicker to open. It outlasts {@link #close}. */
    default Source holder(Source whole, Sheet sheet) {
        return whole;
    }

    /** The sheet that a reader of the source is to read, for {@link #sheet}. */
    static @Nullable String wanted(Source source, Format format) {
        return source instanceof Source.Worksheet one ? one.sheet() : format.sheet();
    }

    /** No sheet's name can have these two characters. */
    static boolean isGlob(@Nullable String wanted) {
        return wanted != null && (wanted.contains("*") || wanted.contains("?"));
    }

    /** The sheets whose names match in any letter case; at least one. */
    default List<Sheet> matching(String glob) throws IOException {
        List<Sheet> found = sheets().stream()
                .filter(sheet -> FilenameUtils.wildcardMatch(sheet.name().strip(), glob.strip(), IOCase.INSENSITIVE))
                .toList();
        if (found.isEmpty()) {
            throw noSheet(glob, sheets());
        }
        return found;
    }

    /** The sheet of that name, in any letter case, or else at that position from 1. Null asks for the first, and a glob for its first match. */
    default Sheet sheet(@Nullable String wanted) throws IOException {
        List<Sheet> sheets = sheets();
        if (sheets.isEmpty()) {
            throw new RefusedException("The workbook has no worksheet.");
        }
        if (wanted != null && isGlob(wanted)) {
            return matching(wanted).getFirst();
        }
        String name = wanted == null ? sheets.getFirst().name() : wanted;
        int position = name.matches("[0-9]{1,6}") ? Integer.parseInt(name) : 0;
        return sheets.stream()
                .filter(sheet -> sheet.name().equals(name))
                .findFirst()
                .or(() -> sheets.stream()
                        .filter(sheet -> sheet.name().strip().equalsIgnoreCase(name.strip()))
                        .findFirst())
                .or(() -> position == 0
                        ? Optional.empty()
                        : sheets.stream().skip(position - 1L).findFirst())
                .orElseThrow(() -> noSheet(name, sheets));
    }

    private static RefusedException noSheet(String name, List<Sheet> sheets) {
        return new RefusedException("The workbook has no sheet \"" + name + "\". Its sheets are "
                + sheets.stream().map(sheet -> '"' + sheet.name() + '"').collect(Collectors.joining(", "))
                + ". Set sheet to one of them.");
    }
}
