package io.filebus.read;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.Portion;
import io.filebus.bus.Reject;
import io.filebus.bus.Vector;
import io.filebus.format.Cells;
import io.filebus.format.Sentences;
import io.filebus.format.Typing;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Makes typed rows or rejects of records. Threads may share one unless a column is unique. */
final class RowMaker {
    private static final int MOST_ROWS = 4096;
    /** A block starts this small, since hundreds of small files may wait for one commit. */
    private static final int FIRST_ROWS = 64;

    private static final int MOST_CELLS = 128 << 10;
    private static final int MOST_CHARACTERS = 1 << 20;
    private static final String UNCALCULATED = "expected a value, found a formula that was saved without its result;"
            + " open the workbook in a spreadsheet and save it, or leave the column out of the layout";

    /** Gives the next record, or null after the last. */
    interface Records {
        @Nullable
        Cells next() throws IOException;
    }

    /**
     * One column: its vector, its cell (unless it is an origin column), and how to fill and check it.
     *
     * @param strict reads what {@code typing} does, but for the texts that {@code check} must see
     */
    private record Slot(
            Column column, int index, int cell, Typing typing, Typing strict, Rules rules, DoubtfulValues check) {
        boolean isUnique() {
            return Boolean.TRUE.equals(column.unique());
        }
    }

    private record Watched(int cell, ShownNumbers check) {}

    private final Layout layout;
    private final Format format;
    private final Binding binding;
    private final Keys keys;
    private final List<BusColumn> columns;
    private final List<Slot> slots = new ArrayList<>();
    private final Slot[] converted;
    private final Slot[] checked;
    private final Slot[] originated;
    private final Slot[] ruled;
    private final Slot[] unique;
    private Map<String, NumberKey> numberKeys = Map.of();
    private Slot[] respelled = {};
    private Watched[] watched = {};
    private @Nullable Corrections corrections;
    private @Nullable RowMaker corrected;
    private long uncheckedLines;

    /** Columns that are not {@code used} stay null, unless they have rules. */
    RowMaker(Layout layout, Binding binding, @Nullable Set<String> used, Keys keys) {
        this.layout = layout;
        this.format = Layouts.format(layout);
        this.binding = binding;
        this.keys = keys;
        this.columns = Layouts.busColumns(layout);
        for (Column column : Layouts.rowColumns(layout)) {
            int cell = column.origin() == null ? binding.position(column) : -1;
            var typing = new Typing(format, column);
            var check = new DoubtfulValues(format, column, typing);
            slots.add(new Slot(column, slots.size(), cell, typing, check.strict(), new Rules(column), check));
        }
        Predicate<Slot> needed = slot -> used == null
                || used.contains(slot.column().name())
                || slot.rules().areAny()
                || slot.isUnique();
        this.converted = slots(needed.and(slot -> slot.column().origin() == null));
        this.checked = Arrays.stream(converted)
                .filter(slot -> slot.check().isForEveryValue())
                .toArray(Slot[]::new);
        this.originated = slots(needed.and(slot -> slot.column().origin() != null));
        this.ruled = slots(slot -> slot.rules().areAny());
        this.unique = slots(Slot::isUnique);
    }

    /** For the values of a complete layout. */
    static RowMaker of(Layout complete, Binding binding, ReadSettings settings, Keys keys) {
        var rows = new RowMaker(settings.forValues(complete), binding, settings.used(), keys);
        rows.uncheckedLines = settings.uncheckedLines();
        rows.respell(settings.numberKeys(complete));
        return rows;
    }

    private void respell(Map<String, NumberKey> byName) {
        numberKeys = byName;
        respelled = slots(slot -> byName.containsKey(slot.column().name()));
    }

    /** Has the records of {@link #portion} corrected before they are typed. Only one thread may then use this. */
    void correct(Corrections given) {
        corrections = given;
        corrected = new RowMaker(layout, Binding.inOrder(Layouts.fileColumns(layout)), null, keys);
        corrected.respell(numberKeys);
    }

    /** Shows each check the cells of its column. Only one thread may then use this, unless there are no checks. */
    void watch(List<ShownNumbers> checks) {
        Map<String, Integer> cells = new HashMap<>();
        Arrays.stream(converted).forEach(slot -> cells.put(slot.column().name(), slot.cell()));
        watched = checks.stream()
                .map(check -> new Watched(cells.getOrDefault(check.column(), -1), check))
                .filter(column -> column.cell() >= 0)
                .toArray(Watched[]::new);
    }

    List<BusColumn> columns() {
        return columns;
    }

    /** To be asked after the last portion. */
    List<String> notes() {
        return slots.stream().flatMap(slot -> slot.check().note().stream()).toList();
    }

    /** The most records in a portion. */
    int capacity() {
        return Math.clamp(MOST_CELLS / Math.max(1, columns.size()), 16, MOST_ROWS);
    }

    Vector[] vectors(int capacity) {
        return columns.stream()
                .map(column -> new Vector(column.type(), capacity))
                .toArray(Vector[]::new);
    }

    /** The next records, or null if there are none. */
    @Nullable
    Portion portion(Records records, Origins origins) throws IOException {
        Portion portion = portion(records, origins, capacity(), MOST_CHARACTERS);
        return portion.block().size() == 0 && portion.rejects().isEmpty() ? null : portion;
    }

    /** At most {@code most} records, and no more once they have had {@code characters}. */
    Portion portion(Records records, Origins origins, int most, long characters) throws IOException {
        Cells cells = records.next();
        int capacity = cells == null ? 0 : Math.min(most, FIRST_ROWS);
        Vector[] vectors = vectors(capacity);
        long[] lines = new long[capacity];
        List<Reject> rejects = new ArrayList<>();
        int size = 0;
        long room = characters;
        while (cells != null) {
            if (size == lines.length) {
                lines = Arrays.copyOf(lines, most);
                for (int column = 0; column < vectors.length; column++) {
                    vectors[column] = vectors[column].grown(most);
                }
            }
            Correction correction = corrections == null ? null : corrections.next();
            Reject reject = correction == null
                    ? read(cells, origins, vectors, size)
                    : Objects.requireNonNull(corrected)
                            .read(
                                    Corrections.cells(layout, cells.line(), texts(cells), correction),
                                    origins,
                                    vectors,
                                    size);
            if (reject == null) {
                lines[size++] = cells.line();
            } else {
                rejects.add(reject.at((long) size + rejects.size()));
            }
            room -= cells.length() + cells.size();
            cells.shorten();
            cells = size + rejects.size() < most && room > 0 ? records.next() : null;
            if ((reject != null || correction != null) && cells != null) {
                cells.repeatNone();
            }
        }
        return new Portion(new Block(columns, Arrays.asList(vectors), origins.file(), lines, size), rejects);
    }

    /** Fills a row of the vectors and gives null, or says why the record is a bad row. A value in doubt refuses the file. */
    @Nullable
    Reject read(Cells cells, Origins origins, Vector[] vectors, int row) throws IOException {
        return fill(cells, origins, vectors, row, true);
    }

    /** For a record that is not to become a row. */
    boolean readsAsRow(Cells cells, Origins origins) throws IOException {
        return fill(cells, origins, vectors(1), 0, false) == null;
    }

    private @Nullable Reject fill(Cells cells, Origins origins, Vector[] vectors, int row, boolean verifies)
            throws IOException {
        String fault = binding.fault(cells);
        if (fault != null) {
            return new Reject(origins.file(), cells.line(), null, Grid.text(format, cells), fault, texts(cells));
        }
        for (int i = 0; cells.uncalculated() > 0 && i < converted.length; i++) {
            if (cells.isUncalculated(converted[i].cell())) {
                return new Reject(
                        origins.file(), cells.line(), converted[i].column().name(), "", UNCALCULATED, texts(cells));
            }
        }
        Slot[] doubted = checked;
        for (Slot slot : converted) {
            Vector vector = vectors[slot.index()];
            if (cells.repeats(slot.cell()) && row > 0) {
                vector.copy(row, vector, row - 1);
            } else if (!slot.strict().read(cells, slot.cell(), vector, row)) {
                if (!slot.typing().read(cells, slot.cell(), vector, row)) {
                    String advice = slot.typing().advice(cells.text(slot.cell()).strip());
                    return reject(cells, origins, slot, slot.typing().expected(), advice);
                }
                doubted = converted;
            }
        }
        for (Slot slot : respelled) {
            Objects.requireNonNull(numberKeys.get(slot.column().name()))
                    .respell(cells, slot.cell(), vectors[slot.index()], row);
        }
        for (Slot slot : originated) {
            Column.Origin origin = slot.column().origin();
            vectors[slot.index()].set(row, origin == null ? null : origins.value(origin, cells.line()));
        }
        for (Slot slot : ruled) {
            String expected = slot.rules().expected(vectors[slot.index()], row);
            if (expected != null) {
                return reject(cells, origins, slot, expected, "");
            }
        }
        if (verifies && cells.line() > uncheckedLines) {
            for (Slot slot : doubted) {
                slot.check().verify(cells, slot.cell(), vectors[slot.index()], row);
            }
            for (Watched column : watched) {
                column.check().verify(cells, column.cell());
            }
        }
        return unique.length == 0 ? null : claim(cells, origins, vectors, row);
    }

    /** Only a row that is accepted uses its values up. */
    private @Nullable Reject claim(Cells cells, Origins origins, Vector[] vectors, int row) throws IOException {
        List<String> claimed = new ArrayList<>(unique.length);
        for (Slot slot : unique) {
            Object value = vectors[slot.index()].get(row);
            if (value != null) {
                claimed.add(slot.index() + " " + Rules.key(value));
                Long earlier = keys.line(claimed.getLast());
                if (earlier != null) {
                    return reject(cells, origins, slot, "a unique value, not that of line " + earlier, "");
                }
            }
        }
        for (String key : claimed) {
            keys.add(key, cells.line());
        }
        return null;
    }

    private Reject reject(Cells cells, Origins origins, Slot slot, String expected, String advice) {
        String raw = slot.cell() < 0 ? "" : cells.text(slot.cell());
        String reason =
                "expected " + expected + ", found " + (raw.isBlank() ? "nothing" : Sentences.quote(raw.strip()));
        return new Reject(origins.file(), cells.line(), slot.column().name(), raw, reason + advice, texts(cells));
    }

    private Map<String, String> texts(Cells cells) {
        Map<String, String> texts = new LinkedHashMap<>();
        for (Slot slot : slots) {
            if (slot.cell() >= 0 && !cells.isBlank(slot.cell())) {
                texts.put(slot.column().name(), slot.typing().text(cells, slot.cell()));
            }
        }
        return texts;
    }

    private Slot[] slots(Predicate<Slot> chosen) {
        return slots.stream().filter(chosen).toArray(Slot[]::new);
    }
}
