package io.filebus.detect;

import io.filebus.format.Sentences;
import io.filebus.format.Source;
import io.filebus.format.workbook.Workbook;
import io.filebus.format.workbook.Workbook.Sheet;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which sheets of a workbook hold the table. None that does is left unread without a setting that says so. */
public final class Sheets {
    /**
     * The sheet to read.
     *
     * @param isOnlyLaterOne whether it alone has the table, and is not the first
     */
    record Choice(String name, boolean isOnlyLaterOne) {}

    private Sheets() {}

    /** The worksheets, in their order. */
    public static List<Sheet> of(Source source, Format format) throws IOException {
        try (Workbook workbook = Readers.workbook(source, format)) {
            return workbook.sheets();
        }
    }

    /** The sheets that match the layout's glob and hold its table; at least one. The others that match get a note. */
    public static List<Source> matching(Source source, Layout expected, @Nullable String hint, Consumer<String> notes)
            throws IOException {
        Format format =
                Detector.typeAndEncoding(source, Layouts.format(expected).withEncoding(null), hint);
        if (!format.has(Trait.SHEETS)) {
            return List.of(source);
        }
        try (Workbook workbook = Readers.workbook(source, format)) {
            List<Sheet> matching = candidates(workbook, format);
            List<Sheet> read = withTable(workbook, matching, format, Layouts.fileColumns(expected));
            if (read.size() < matching.size()) {
                notes.accept("These sheets of " + source.name() + " have no rows of the table, and are not read: "
                        + names(without(matching, read)) + ".");
            }
            return read.stream()
                    .<Source>map(sheet -> new Source.Worksheet(workbook.holder(source, sheet), sheet.name()))
                    .toList();
        }
    }

    /** The stated sheet, or else the first with the table. Without a glob, a second one with the table is a doubt. */
    static Choice choose(Source source, Format format, List<Column> given, Notes notes) throws IOException {
        try (Workbook workbook = Readers.workbook(source, format)) {
            List<Sheet> sheets = candidates(workbook, format);
            List<Sheet> tables = withTable(workbook, sheets, format, given);
            Sheet chosen = tables.getFirst();
            if (format.sheet() == null && tables.size() > 1) {
                notes.doubt("The sheets " + names(tables) + " have the same columns. Set format.sheet to \"*\" to read"
                        + " them all, or to the name or position of the one to read.");
            } else if (format.sheet() == null && sheets.size() > 1) {
                notes.warn("The sheet " + Sentences.quote(chosen.name()) + (chosen.hidden() ? ", which is hidden," : "")
                        + " is read. No other has rows of its table: " + names(without(sheets, tables))
                        + ". Set format.sheet to read one of them.");
            }
            return new Choice(chosen.name(), tables.size() == 1 && !chosen.equals(sheets.getFirst()));
        }
    }

    private static List<Sheet> candidates(Workbook workbook, Format format) throws IOException {
        String wanted = format.sheet();
        if (wanted != null && Workbook.isGlob(wanted)) {
            return workbook.matching(wanted);
        }
        Sheet first = workbook.sheet(wanted);
        return wanted == null ? workbook.sheets() : List.of(first);
    }

    /** In their order; at least one. */
    private static List<Sheet> withTable(Workbook workbook, List<Sheet> sheets, Format format, List<Column> given)
            throws IOException {
        if (sheets.size() == 1) {
            return sheets;
        }
        Set<String> stated = headings(format, given);
        List<SheetStart> starts = new ArrayList<>();
        for (Sheet sheet : sheets) {
            starts.add(SheetStart.of(workbook, sheet, format, stated));
        }
        // Where columns are expected, an empty first sheet is a day without rows, and no reason to read another table.
        SheetStart main = (given.isEmpty() ? firstTable(starts) : expectedTable(starts, stated, given.size()))
                .orElse(starts.getFirst());
        Set<String> headings = main.has(stated) ? stated : main.headings();
        List<SheetStart> alike = starts.stream()
                .filter(start -> start.equals(main) || start.has(headings) || start.continues(main))
                .toList();
        List<Sheet> withRows = alike.stream()
                .filter(SheetStart::hasRows)
                .map(SheetStart::sheet)
                .toList();
        if (withRows.isEmpty()) {
            return List.of(main.sheet());
        }
        // An empty sheet may be the feed's own on a day without rows, and the other an archive.
        boolean emptyCounts =
                format.sheet() == null && (!given.isEmpty() || withRows.stream().allMatch(Sheet::hidden));
        SheetStart own = alike.stream()
                .filter(start -> start.has(headings) && !start.sheet().hidden())
                .findFirst()
                .orElse(null);
        return alike.stream()
                .filter(start -> start.hasRows() || (emptyCounts && start.equals(own)))
                .map(SheetStart::sheet)
                .toList();
    }

    /** The {@link Names#key keys} of the headings that a layout expects. */
    static Set<String> headings(Format format, List<Column> given) {
        return given.stream()
                .filter(column -> !Boolean.FALSE.equals(format.header()) && !Names.isPositional(column))
                .map(Names::key)
                .collect(Collectors.toSet());
    }

    private static Optional<SheetStart> firstTable(List<SheetStart> starts) {
        boolean hasTable = starts.stream()
                .anyMatch(start ->
                        start.width() > 2 && start.rows() > 2 && !start.sheet().hidden());
        return starts.stream()
                .filter(start -> start.width() > 0 && !(hasTable && start.isParticulars()))
                .min(Comparator.comparing(SheetStart::isRemarks)
                        .thenComparing(start -> start.sheet().hidden()));
    }

    /** The sheet with the headings, a visible one first, or else the first table if it has no header and has room for the columns. */
    private static Optional<SheetStart> expectedTable(List<SheetStart> starts, Set<String> stated, int width) {
        return starts.stream()
                .filter(start -> start.has(stated))
                .min(Comparator.comparing(start -> start.sheet().hidden()))
                .or(() -> firstTable(starts)
                        .filter(start -> (stated.isEmpty() || start.headings().isEmpty()) && start.width() >= width));
    }

    private static List<Sheet> without(List<Sheet> sheets, List<Sheet> some) {
        Set<Sheet> taken = Set.copyOf(some);
        return sheets.stream().filter(sheet -> !taken.contains(sheet)).toList();
    }

    private static String names(List<Sheet> sheets) {
        return Sentences.list(sheets.stream().map(Sheet::name).toList());
    }
}
