package io.filebus.detect;

import io.filebus.bus.ColumnType;
import io.filebus.bus.RefusedException;
import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import io.filebus.layout.Column;
import io.filebus.layout.ColumnBuilder;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.memory.Memory;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One pass over a file's records, to find its header, footer and column types. Holds a few dozen records at most. */
final class Survey {
    /** How far a survey reads. */
    enum Reach {
        SAMPLE,
        /** Past the sample for as long as a later cell could change the answer. */
        PROOF,
        /** To the end, to find the footer. */
        END
    }

    private static final int SAMPLE_CELLS = 200_000;
    private static final int SAMPLE_CHARACTERS = 4 << 20;
    private static final int HEAD = 60;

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
    private int width = Integer.MAX_VALUE;
    private long position;
    private long lastData;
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
     * @param view how a record at the top or the end is to be seen
     */
    Layout ofGrid(List<Column> given, List<Column> found, UnaryOperator<Row> view) throws IOException {
        int stated =
                Objects.requireNonNullElse(format.headerRow(), 0) + Objects.requireNonNullElse(format.skipRows(), 0);
        List<Row> head = head(stated, view);
        Body body = Body.of(head);
        Top.Found top = new Top(head, body, format, given, notes).find();
        header = top.header();
        format = format.withHeader(top.headerRow() > 0)
                .withHeaderRow(top.headerRow() > 0 ? Integer.valueOf(top.headerRow()) : null)
                .withSkipRows(top.skipped() > 0 ? Integer.valueOf(top.skipped()) : format.skipRows());
        held.removeIf(record -> record.position() < top.firstData());
        lastData = top.firstData() - 1;
        List<Row> data =
                head.stream().filter(row -> row.position() >= top.firstData()).toList();
        List<String> names = names(found.isEmpty() ? width(data, body) : found.size());
        profiles = given.isEmpty() ? byPosition(named(names, found)) : bound(given, names);
        width = format.type() == FormatType.CSV && header != null ? header.size() : Integer.MAX_VALUE;
        growing = given.isEmpty() && format.type() == FormatType.XLSX;
        Integer footerRows = format.footerRows();
        stream(footerRows == null ? Footer.MOST_ROWS : Math.min(footerRows, 1000));
        if (footerRows == null
                && ended
                && !broken
                && !held.isEmpty()
                && !Footer.isPlainlyData(held.getLast().row(view), body)) {
            footer(body, view);
        } else if (!ended || footerRows == null) {
            held.forEach(this::profile);
        }
        return layout(given.isEmpty() ? profiles.stream().filter(this::isColumn).toList() : profiles);
    }

    /** The first rows that are not blank: the header if its place is stated, and some dozens after what is to be skipped. */
    private List<Row> head(int stated, UnaryOperator<Row> view) throws IOException {
        List<Row> head = new ArrayList<>();
        while (head.size() < HEAD && (head.size() < 4 || charactersHeld < SAMPLE_CHARACTERS)) {
            var cells = new Cells();
            if (!next(cells)) {
                break;
            }
            if (declaresDelimiter(cells)) {
                continue;
            }
            if (position > stated
                    || position == Objects.requireNonNullElse(format.headerRow(), 0)
                    || isHeaderUnplaced()) {
                held.add(new Held(position, cells));
                charactersHeld += weight(cells);
                head.add(held.getLast().row(view));
            }
        }
        return head;
    }

    private boolean declaresDelimiter(Cells cells) {
        return position == 1
                && format.type() == FormatType.CSV
                && format.headerRow() == null
                && Delimiters.DECLARATION
                        .matcher(String.join(",", cells.texts()))
                        .matches();
    }

    private boolean isHeaderUnplaced() {
        return format.headerRow() == null && !Boolean.FALSE.equals(format.header());
    }

    private int width(List<Row> data, Body body) {
        int reached = data.stream().mapToInt(Row::reach).max().orElse(0);
        if (format.type() == FormatType.CSV) {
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
        if (format.type() == FormatType.FIXED) {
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
            // A footer that is still to be found is not looked for among huge records, lest a dozen be held.
            boolean huge = format.footerRows() == null
                    && !held.isEmpty()
                    && held.getLast().cells().isHuge();
            while (held.size() > (huge ? 0 : tail)) {
                Held oldest = held.removeFirst();
                profile(oldest);
                spare = oldest.cells();
            }
            if ((read % 256 == 0 && hasSeenEnough()) || !next(spare)) {
                return;
            }
            held.add(new Held(position, spare));
            spare = held.size() > tail ? spare : new Cells();
        }
    }

    private boolean hasSeenEnough() {
        if (reach == Reach.END) {
            return false;
        }
        boolean settled = !growing && profiles.stream().noneMatch(Profile::isOpen);
        if (cellsRead < SAMPLE_CELLS && charactersRead < SAMPLE_CHARACTERS) {
            return settled && (format.footerRows() != null || format.header() == null);
        }
        return settled || reach == Reach.SAMPLE;
    }

    private void profile(Held record) {
        Cells cells = record.cells();
        if (growing && cells.filled() > profiles.size()) {
            List<Column> columns = named(names(cells.filled()), List.of());
            while (profiles.size() < columns.size()) {
                profiles.add(new Profile(format, columns.get(profiles.size()), profiles.size()));
            }
        }
        lastData = record.position();
        dataRows++;
        // A row that reading will reject says nothing of the types.
        if (cells.fault() == null && isBlank(cells, width) && !repeatsHeader(cells)) {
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

    private void footer(Body body, UnaryOperator<Row> view) {
        List<Held> tail = List.copyOf(held);
        List<Row> rows = tail.stream().map(record -> record.row(view)).toList();
        List<Cells> records = tail.stream().map(Held::cells).toList();
        var footer = new Footer(profiles, body, notes);
        for (int i = 0; i < tail.size(); i++) {
            if (footer.is(rows.subList(i, rows.size()), records.subList(i, rows.size()), lastData, dataRows)) {
                format = format.withFooterRows(rows.size() - i);
                return;
            }
            profile(tail.get(i));
        }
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
                    long tail = weight(cells) * (cells.isHuge() ? 1 : Footer.MOST_ROWS);
                    Memory.step((long) COLUMN_BYTES * cells.size() + HELD_BYTES * (charactersHeld + tail));
                    return true;
                }
            }
        } catch (RefusedException e) {
            if (position == 0 && format.type() != FormatType.CSV) {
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
