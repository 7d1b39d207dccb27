package io.filebus.detect;

import io.filebus.bus.Conversion;
import io.filebus.detect.Shapes.Shape;
import io.filebus.format.Cells;
import io.filebus.format.Sentences;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A record near the top or the end of a grid, where it may be something other than data. */
final class Row {
    private final long position;
    private final long line;
    private final List<String> texts;

    private final int filled;

    /** Worked out when asked for, as most never are. */
    private final @Nullable Shape[] shapes;

    Row(long position, Cells cells) {
        this(position, cells.line(), cells.texts());
    }

    Row(long position, long line, List<String> cells) {
        this.position = position;
        this.line = line;
        this.texts = new ArrayList<>(cells);
        this.shapes = new Shape[cells.size()];
        texts.replaceAll(Row::trimmed);
        this.filled = texts.size() - Collections.frequency(texts, "");
    }

    private static String trimmed(String text) {
        int from = 0;
        int to = text.length();
        while (from < to && Conversion.isSpace(text.charAt(from))) {
            from++;
        }
        while (from < to && Conversion.isSpace(text.charAt(to - 1))) {
            to--;
        }
        return text.substring(from, to);
    }

    /** Among all records, blank ones too, from 1. */
    long position() {
        return position;
    }

    long line() {
        return line;
    }

    /** Without the space around them. */
    List<String> texts() {
        return texts;
    }

    int size() {
        return texts.size();
    }

    String text(int cell) {
        return cell >= 0 && cell < texts.size() ? texts.get(cell) : "";
    }

    Shape shape(int cell) {
        if (cell >= shapes.length) {
            return Shape.EMPTY;
        }
        Shape shape = shapes[cell];
        if (shape == null) {
            shape = Shapes.of(texts.get(cell));
            shapes[cell] = shape;
        }
        return shape;
    }

    /** The first cell of a shape, or -1. */
    int first(Shape shape) {
        for (int cell = 0; cell < size(); cell++) {
            if (shape(cell) == shape) {
                return cell;
            }
        }
        return -1;
    }

    boolean has(Shape shape) {
        return first(shape) >= 0;
    }

    /** Whether a cell is a number or a date. */
    boolean hasValue() {
        for (int cell = 0; cell < size(); cell++) {
            if (shape(cell) == Shape.NUMBER || shape(cell) == Shape.MOMENT) {
                return true;
            }
        }
        return false;
    }

    /** Whether it has one text and no date, as totals have. */
    boolean isLabelledNumbers() {
        return !has(Shape.MOMENT) && count(Shape.TEXT) == 1;
    }

    /** Whether it has nothing but some of the other's numbers, and lacks its first cell. */
    boolean repeatsOnlyNumbersOf(Row other) {
        return text(0).isEmpty()
                && !other.text(0).isEmpty()
                && IntStream.range(0, size())
                        .allMatch(cell -> shape(cell) == Shape.EMPTY
                                || (shape(cell) == Shape.NUMBER && text(cell).equals(other.text(cell))));
    }

    String wording() {
        return Remarks.wording(String.join("", texts));
    }

    long count(Shape shape) {
        return IntStream.range(0, size()).filter(cell -> shape(cell) == shape).count();
    }

    /** The number of cells that are not empty. */
    int filled() {
        return filled;
    }

    /** The number of cells up to the last that is not empty. */
    int reach() {
        int reach = size();
        while (reach > 0 && texts.get(reach - 1).isEmpty()) {
            reach--;
        }
        return reach;
    }

    List<String> words() {
        return texts.stream().filter(text -> !text.isEmpty()).toList();
    }

    boolean isRule() {
        String first = text(0);
        return (first.isEmpty() || !Character.isLetterOrDigit(first.charAt(0)))
                && Shapes.isRule(String.join(" ", texts));
    }

    /** The row as a note names it. */
    String shown() {
        return "Line " + line + " (" + Sentences.quote(String.join(" ", words())) + ")";
    }
}
