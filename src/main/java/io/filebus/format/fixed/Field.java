package io.filebus.format.fixed;

import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.ColumnType;
import io.filebus.bus.RefusedException;
import io.filebus.format.Cells;
import io.filebus.layout.Column;
import io.filebus.layout.Column.Align;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where a column stands in a line: from position {@code start}, which counts from 0, up to {@code end}.
 *
 * @param align as stated, or else right for numbers and zero padding, and left for the rest
 */
record Field(Column column, ColumnType type, int start, int end, Align align, char pad) {
    /** A column without a start follows the one before it of the same record type. */
    static List<Field> of(List<Column> columns) {
        List<Field> fields = new ArrayList<>();
        Map<String, Integer> ends = new HashMap<>();
        for (Column column : columns) {
            Integer width = column.width();
            if (width == null) {
                throw new RefusedException("The fixed-width column \"" + column.name() + "\" needs a width.");
            }
            String recordType = requireNonNullElse(column.recordType(), "");
            int start = column.start() == null ? ends.getOrDefault(recordType, 0) : column.start() - 1;
            int end = (int) Math.min(Integer.MAX_VALUE, (long) start + width);
            ColumnType type = requireNonNullElse(column.type(), ColumnType.STRING);
            char pad = column.pad() == null || column.pad().isEmpty()
                    ? ' '
                    : column.pad().charAt(0);
            Align usual = type.isNumber() || pad == '0' ? Align.RIGHT : Align.LEFT;
            fields.add(new Field(column, type, start, end, requireNonNullElse(column.align(), usual), pad));
            ends.put(recordType, end);
        }
        return fields;
    }

    /** Where the last of the fields ends. */
    static int end(List<Field> fields) {
        return fields.stream().mapToInt(Field::end).max().orElse(0);
    }

    int width() {
        return end - start;
    }

    /** Adds the field's text without its padding. */
    void add(char[] text, int first, int last, Cells cells) {
        int from = first;
        int to = last;
        if (align == Align.LEFT) {
            while (from < to && text[to - 1] == pad) {
                to--;
            }
        } else {
            while (from < to && text[from] == pad) {
                from++;
            }
            if (pad == '0' && from > first) {
                from = zerosKept(text, first, from, to);
            }
        }
        cells.add(Cells.Kind.TEXT, text, from, to - from);
    }

    /** A time keeps its zeros, unless it is all zeros and so empty. A number keeps one if no digit follows. */
    private int zerosKept(char[] text, int first, int from, int to) {
        if (type.isTime()) {
            return from == to ? to : first;
        }
        boolean signFirst = to - from > 1 && (text[from] == '-' || text[from] == '+');
        return from < to && (Character.isLetterOrDigit(text[from]) || signFirst) ? from : from - 1;
    }
}
