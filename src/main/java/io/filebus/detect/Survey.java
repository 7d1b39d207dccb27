package io.filebus.detect;

import io.filebus.bus.ColumnType;
import io.filebus.bus.RefusedException;
import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.layout.Column;
import io.filebus.layout.ColumnBuilder;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Trait;
import io.filebus.memory.Memory;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One pass over a file's records, to find its header, footer and column types. Holds a few dozen records at most. */
final class Survey {
    /** How far a survey reads. */
    enum Reach {
        SAMPLE,
        /** Past the sample for as long as a later cell could change the answer. */
        PROOF
    }

    private static final int SAMPLE_CELLS = 200_000;
    private static final int SAMPLE_CHARACTERS = 4 << 20;
    private static final int HEAD = 60;
    private static final int MOST_COMMENTS = 10_000;

    /** A column's profile and name. */
    private static final int COLUMN_BYTES = 3 << 10;

    /** A character that is held, in its cells and in the texts of its row. */
    private static final int HELD_BYTES = 5;

    /** A cell that is held takes as much memory as so many characters. */
    private static final int CELL_CHARACTERS = 16;

    private record Held(long position, Cells cells) {
        Row row(UnaryOperator<Row> view) {
            return view.apply(new Row(position, cells));
        }
    }

    private final RecordReader reader;
    private final Reach reach;
    private final Notes notes;
    private final Deque<Held> held = new ArrayDeque<>();
    private List<Profile> profiles = List.of();
    private Format format;
    private @Nullable Row header;
    private @Nullable ReportRows report;
    private int width = Integer.MAX_VALUE;
    private long position;
    private long dataRows;
    private long cellsRead;
    private long charactersRead;
    private long charactersHeld;

    /** Whether a cell beyond the known columns is a new column, as in a sheet, and not a fault. */
    private boolean growing;

    private boolean ended;
    private boolean broken;

    Survey(RecordReader reader, Format format, Reach reach, Notes notes) {
        this.reader = reader;
        this.format = format;
        this.reach = reach;
        this.notes = notes;
    }

    /** For a reader that gives data rows only, with a cell for each column. */
    Layout ofData(List<Column> columns) throws IOException {
        profiles = byPosition(columns);
        stream(0);
        return layout(profiles);
    }

    /**
     * For a reader that gives every record.
     *
     * @param given the layout's columns, or none
     * @param found the columns that a fixed-width reader cuts by, if they were not given
     * @param view how a record at the top is to be seen
     */
    Layout ofGrid(Source source, List<Column> given, List<Column> found, UnaryOperator<Row> view) throws IOException {
        List<Row> all = head(Objects.requireNonNullElse(format.headerRow(), 0) + format.rowsUnderHeaderRow(), view);
        List<Row> head = format.headerRow() == null && format.skipRows() == null ? Comments.without(all) : all;
        Body body = Body.of(head);
        Top.Found top = new Top(head, body, format, given, notes).find();
        header = top.header();
        format = format.withHeader(top.headerRow() > 0)
                .withHeaderRow(top.headerRow() > 0 ? Integer.valueOf(top.headerRow()) : null)
                .withHeaderRows(top.headerRows() > 1 ? Integer.valueOf(top.headerRows()) : format.headerRows())
                .withSkipRows(top.skipped() > 0 ? Integer.valueOf(top.skipped()) : format.skipRows());
        noteComments(all, head, top.firstData());
        Cells headerCells = held.stream()
                .filter(record -> record.position() == top.headerRow())
                .map(Held::cells)
                .findFirst()
                .orElse(null);
        List<Cells> titles = held.stream()
                .filter(record -> record.position() < (top.headerRow() > 0 ? top.headerRow() : top.firstData()))
                .map(Held::cells)
                .toList();
        held.removeIf(record -> record.position() < top.firstData());
        List<Row> data =
                head.stream().filter(row -> row.position() >= top.firstData()).toList();
        List<String> names = names(found.isEmpty() ? width(data, body) : found.size());
        profiles = given.isEmpty() ? byPosition(named(names, found)) : bound(given, names);
        width = format.has(Trait.DELIMITERS) && header != null ? header.size() : Integer.MAX_VALUE;
        growing = given.isEmpty() && format.has(Trait.SHEETS);
        try (var lines = new ReportRows(source, format, found, titles, headerCells, firstRecords())) {
            report = lines;
            stream(Math.min(Objects.requireNonNullElse(format.footerRows(), 0), 1000));
            for (Held record : ended ? List.<Held>of() : held) {
                profile(record.cells());
            }
            tell(lines);
        }
        return layout(given.isEmpty() ? profiles.stream().filter(this::isColumn).toList() : profiles);
    }

    private void noteComments(List<Row> all, List<Row> others, long firstData) {
        Set<Row> kept = all.size() == others.size() ? null : Set.copyOf(others);
        List<Row> comments = all.stream()
                .filter(row -> kept != null && row.position() < firstData && !kept.contains(row))
                .toList();
        if (!comments.isEmpty()) {
            notes.warn(comments.getFirst().shown() + " is a comment above the table, and is skipped"
                    + (comments.size() == 1 ? "." : ", like " + Notes.count(comments.size() - 1L, "more line") + "."));
        }
    }

    private List<Cells> firstRecords() throws IOException {
        List<Cells> first = new ArrayList<>();
        held.stream().map(Held::cells).filter(cells -> !repeatsHeader(cells)).forEach(first::add);
        for (var cells = new Cells();
                ReportRows.wantsMore(first) && charactersHeld < SAMPLE_CHARACTERS && next(cells);
                cells = new Cells()) {
            held.add(new Held(position, cells));
            charactersHeld += weight(cells);
            first.add(cells);
        }
        return first;
    }

    /** A reading finds the lines that are no rows again, and accounts for them itself. A sample only shows them. */
    private void tell(ReportRows lines) throws IOException {
        if (ended) {
            lines.finish();
        }
        String doubt = lines.doubt();
        if (doubt != null) {
            notes.doubt(doubt);
        }
        if (reach == Reach.PROOF) {
            format = format.withAllRows(Boolean.TRUE.equals(format.allRows()));
        } else {
            lines.notes().forEach(notes::warn);
            if (ended && !broken && !lines.footer().isEmpty()) {
                format = format.withFooterRows(lines.footer().size());
            }
        }
    }

    /** The first rows that are not blank: the header if its place is stated, and some dozens after what is to be skipped. */
    private List<Row> head(int stated, UnaryOperator<Row> view) throws IOException {
        List<Row> head = new ArrayList<>();
        int comments = 0;
        while (head.size() - comments < HEAD && (head.size() < 4 || charactersHeld < SAMPLE_CHARACTERS)) {
            var cells = new Cells();
            if (!next(cells)) {
                break;
            }
            if (declaresDelimiter(cells)) {
                continue;
            }
            if (position > stated || isHeaderPart() || isHeaderUnplaced()) {
                held.add(new Held(position, cells));
                charactersHeld += weight(cells);
                head.add(held.getLast().row(view));
                comments += comments < MOST_COMMENTS
                                && Remarks.startsComment(head.getLast().text(0))
                        ? 1
                        : 0;
            }
        }
        return head;
    }

    private boolean declaresDelimiter(Cells cells) {
        return position == 1
                && format.has(Trait.DELIMITERS)
                && format.headerRow() == null
                && Delimiters.DECLARATION
                        .matcher(String.join(",", cells.texts()))
                        .matches();
    }

    private boolean isHeaderPart() {
        long below = position - Objects.requireNonNullElse(format.headerRow(), Integer.MAX_VALUE);
        return below >= 0 && below < Objects.requireNonNullElse(format.headerRows(), 1);
    }

    private boolean isHeaderUnplaced() {
        return format.headerRow() == null && !Boolean.FALSE.equals(format.header());
    }

    private int width(List<Row> data, Body body) {
        int reached = data.stream().mapToInt(Row::reach).max().orElse(0);
        if (format.has(Trait.DELIMITERS)) {
            return header != null ? header.size() : body.size();
        }
        return Math.max(reached, header == null ? 0 : header.reach());
    }

    private List<String> names(int count) {
        List<String> texts = new ArrayList<>(header == null ? List.of() : header.texts());
        texts.addAll(Collections.nCopies(Math.max(0, count - texts.size()), ""));
        return Names.of(texts);
    }

    private static List<Column> named(List<String> names, List<Column> found) {
        List<Column> columns = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            columns.add(
                    i < found.size()
                            ? found.get(i).withName(name)
                            : ColumnBuilder.builder().name(name).build());
        }
        return columns;
    }

    private List<Profile> byPosition(List<Column> columns) {
        List<Profile> bound = new ArrayList<>();
        columns.forEach(column -> bound.add(new Profile(format, column, bound.size())));
        return bound;
    }

    private List<Profile> bound(List<Column> given, List<String> names) {
        if (format.has(Trait.WIDTHS)) {
            return byPosition(given);
        }
        int[] cells = header == null ? Names.positions(given) : Names.positions(given, names);
        return IntStream.range(0, cells.length)
                .mapToObj(i -> new Profile(format, given.get(i), cells[i]))
                .toList();
    }

    /** What has neither a heading nor a value is only a margin or a trailing separator. */
    private boolean isColumn(Profile profile) {
        if (header != null) {
            return !profile.isEmpty() || !header.text(profile.cell).isEmpty();
        }
        return profiles.subList(profile.cell, profiles.size()).stream().anyMatch(later -> !later.isEmpty());
    }

    /** Profiles the records, but for the last {@code tail}, which stay held. */
    private void stream(int tail) throws IOException {
        var spare = new Cells();
        for (long read = 0; ; read++) {
            while (held.size() > tail) {
                Held oldest = held.removeFirst();
                profile(oldest.cells());
                spare = oldest.cells();
            }
            if ((read % 256 == 0 && hasSeenEnough()) || !next(spare)) {
                return;
            }
            if (tail == 0) {
                profile(spare);
            } else {
                held.add(new Held(position, spare));
                spare = held.size() > tail ? spare : new Cells();
            }
        }
    }

    private boolean hasSeenEnough() {
        boolean settled = !growing && profiles.stream().noneMatch(Profile::isOpen);
        if (cellsRead < SAMPLE_CELLS && charactersRead < SAMPLE_CHARACTERS) {
            return settled && (format.footerRows() != null || format.header() == null);
        }
        return settled || reach == Reach.SAMPLE;
    }

    private void profile(Cells cells) throws IOException {
        if (repeatsHeader(cells) || (report != null && !report.isRow(cells))) {
            return;
        }
        if (growing && cells.filled() > profiles.size()) {
            List<Column> columns = named(names(cells.filled()), List.of());
            while (profiles.size() < columns.size()) {
                profiles.add(new Profile(format, columns.get(profiles.size()), profiles.size()));
            }
        }
        dataRows++;
        // A row that reading will reject says nothing of the types.
        if (cells.fault() == null && isBlank(cells, width)) {
            for (Profile profile : profiles) {
                profile.add(cells);
            }
        }
    }

    private boolean repeatsHeader(Cells cells) {
        Row names = header;
        if (names == null
                || cells.size() != names.size()
                || cells.end(0) != names.text(0).length()) {
            return false;
        }
        for (int cell = 0; cell < cells.size(); cell++) {
            if (cells.end(cell) - cells.start(cell) != names.text(cell).length()) {
                return false;
            }
        }
        return cells.texts().equals(names.texts());
    }

    private Layout layout(List<Profile> kept) {
        List<String> marks = kept.stream()
                .map(Profile::provedMark)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
        String mark = format.decimalSeparator();
        if (mark == null && format.thousandsSeparator() == null && marks.size() == 1) {
            mark = marks.getFirst();
            notes.add("The decimal mark is " + Notes.mark(mark) + ": some numbers can be read in no other way.");
        }
        List<Column> columns = new ArrayList<>();
        for (Profile profile : kept) {
            columns.add(profile.column(mark, notes));
        }
        if (!kept.stream().allMatch(Profile::isTypeGiven)) {
            long texts = columns.stream()
                    .filter(column -> column.type() == ColumnType.STRING)
                    .count();
            notes.add("The types are the narrowest that read the " + (ended && !broken ? "file's " : "first ")
                    + Notes.count(dataRows, "row") + "; " + texts + " of " + Notes.count(columns.size(), "column")
                    + " stay text.");
        }
        return new Layout(format.withDecimalSeparator(mark), columns);
    }

    /** Reads the next record that is not blank. A fault in the file ends the survey: reading reports it in its place. */
    private boolean next(Cells cells) throws IOException {
        try {
            while (!ended && reader.next(cells)) {
                position++;
                cellsRead += cells.size() + 1;
                if (!isBlank(cells, 0)) {
                    charactersRead += cells.length();
                    cells.shorten();
                    Memory.step((long) COLUMN_BYTES * cells.size() + HELD_BYTES * (charactersHeld + weight(cells)));
                    return true;
                }
            }
        } catch (RefusedException e) {
            if (position == 0 && !format.has(Trait.DELIMITERS)) {
                throw e;
            }
            notes.add("The file cannot be read to its end. " + e.getMessage());
            broken = true;
        }
        ended = true;
        return false;
    }

    private static long weight(Cells cells) {
        return cells.length() + (long) CELL_CHARACTERS * cells.size();
    }

    /** Whether the cells from an index on hold nothing. */
    private static boolean isBlank(Cells cells, int from) {
        for (int cell = from; cell < cells.size(); cell++) {
            if (!cells.isBlank(cell)) {
                return false;
            }
        }
        return true;
    }
}
