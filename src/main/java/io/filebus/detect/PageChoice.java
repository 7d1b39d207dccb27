package io.filebus.detect;

import io.filebus.bus.RefusedException;
import io.filebus.format.MarkedTables;
import io.filebus.format.RecordReader;
import io.filebus.format.Sentences;
import io.filebus.format.Source;
import io.filebus.format.html.HtmlPage;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Which table of a web page is read. */
final class PageChoice {
    private static final int SAMPLE_RECORDS = 5_000;
    private static final int MOST_LISTED = 10;

    private PageChoice() {}

    /** The position of the one table that fits, for {@code format.table}; null if the page has no other. */
    static @Nullable String fitting(Source source, Format format, List<Column> given, Survey.Reach reach, Notes notes)
            throws IOException {
        boolean isSample = reach == Survey.Reach.SAMPLE;
        if (!isSample && !HtmlPage.mayHaveSeveralTables(source, format)) {
            return null;
        }
        List<PageTable> all = isSample ? firstTables(source, format) : tables(source, format, Integer.MAX_VALUE);
        List<PageTable> fitting = all.size() < 2 ? all : fitting(all, format, Sheets.headings(format, given));
        String otherTitle = fitting.size() == 1 ? fitting.getFirst().otherTitle : null;
        if (otherTitle != null) {
            notes.doubt("The table " + Sentences.quote(otherTitle) + " has the same columns as table " + list(fitting)
                    + ". Set format.table to the title of the one to read, or to \"" + fitting.getFirst().number
                    + "\" to read them all.");
        }
        if (all.size() < 2) {
            return null;
        }
        if (fitting.size() > 1) {
            notes.doubt("The page has several tables: " + list(fitting)
                    + ". Set format.table to the position, the caption or a heading of the one to read."
                    + (fitting.getLast().mayContinue(fitting.getFirst())
                            ? " If those without a header have more rows of the first, set format.allRows to true."
                            : ""));
        } else {
            notes.warn("The page has other tables, which are not read: "
                    + list(all.stream()
                            .filter(table -> !fitting.contains(table))
                            .toList()) + ". Set format.table to read one of them.");
        }
        return String.valueOf(fitting.getFirst().number);
    }

    /** At least one. */
    private static List<PageTable> fitting(List<PageTable> all, Format format, Set<String> stated) {
        List<PageTable> main = all.stream()
                .filter(table -> SheetStart.hasMost(table.head.headings(), stated))
                .toList();
        if (main.isEmpty() && format.headerRow() != null) {
            main = all.stream()
                    .filter(table -> table.head.first().position() == format.headerRow())
                    .toList();
        }
        if (main.isEmpty()) {
            main = all.stream()
                    .filter(table -> all.stream().noneMatch(table::isMinorBeside))
                    .toList();
        }
        List<PageTable> found = main;
        return all.stream()
                .filter(table -> found.contains(table) || found.stream().anyMatch(table::mayContinue))
                .toList();
    }

    /** The records of the table that is named. Null if the page has one table, whose rows may still show several. */
    static @Nullable RecordReader open(Source source, Format format, String wanted) throws IOException {
        List<PageTable> all = tables(source, format, Integer.MAX_VALUE);
        if (all.size() < 2 && all.stream().allMatch(table -> table.titled.isEmpty())) {
            return null;
        }
        boolean byPosition = wanted.matches("\\d{1,3}");
        String key = Names.key(wanted);
        List<PageTable> found = all.stream()
                .filter(table -> byPosition
                        ? table.number == Integer.parseInt(wanted)
                        : !table.titled.isEmpty() || table.head.headings().contains(key))
                .toList();
        if (found.size() != 1) {
            throw new RefusedException((found.isEmpty()
                            ? "The page has no table " + Sentences.quote(wanted) + ". It has these: " + list(all)
                            : "Several tables have " + Sentences.quote(wanted) + ": " + list(found))
                    + ". Set format.table to the position, the caption or a heading of one.");
        }
        PageTable table = found.getFirst();
        BitSet records = byPosition || table.titled.isEmpty() ? table.records : table.titled;
        boolean isAll = all.size() == 1 && records.equals(table.records);
        return new OneTable(
                HtmlPage.open(source, format),
                position -> records.get((int) position),
                records.length(),
                isAll
                        ? List.of()
                        : List.of("Only table " + table.number + " of the page is read"
                                + (records.equals(table.records)
                                        ? "."
                                        : ", as far as it stands under " + Sentences.quote(wanted) + ".")));
    }

    /** None if the page has a fault, which reading reports in its place. */
    private static List<PageTable> firstTables(Source source, Format format) throws IOException {
        try {
            return tables(source, format, SAMPLE_RECORDS);
        } catch (RefusedException e) {
            return List.of();
        }
    }

    private static List<PageTable> tables(Source source, Format format, int records) throws IOException {
        try (MarkedTables reader = HtmlPage.open(source, format)) {
            return PageTables.of(reader, format, records);
        }
    }

    private static String list(List<PageTable> tables) {
        return tables.stream().limit(MOST_LISTED).map(PageTable::shown).collect(Collectors.joining("; "))
                + (tables.size() > MOST_LISTED ? "; and " + (tables.size() - MOST_LISTED) + " more" : "");
    }
}
