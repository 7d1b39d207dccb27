package io.filebus.detect;

import io.filebus.bus.Conversion;
import io.filebus.detect.Shapes.Shape;
import io.filebus.format.Cells;
import java.util.List;

/**
 * A record near the top or the end of a grid, where it may be something other than data.
 *
 * @param position among all records, blank ones too, from 1
 * @param texts without the space around them
 */
record Row(long position, long line, List<String> texts, List<Shape> shapes) {
    static Row of(long position, Cells cells) {
        return of(position, cells.line(), cells.texts());
    }

    static Row of(long position, long line, List<String> cells) {
        List<String> texts = cells.stream().map(Row::trimmed).toList();
        return new Row(position, line, texts, texts.stream().map(Shapes::of).toList());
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

    int size() {
        return texts.size();
    }

    String text(int cell) {
        return cell < texts.size() ? texts.get(cell) : "";
    }

    Shape shape(int cell) {
        return cell < shapes.size() ? shapes.get(cell) : Shape.EMPTY;
    }

    /** The number of cells that are not empty. */
    int filled() {
        int filled = 0;
        for (Shape shape : shapes) {
            filled += shape == Shape.EMPTY ? 0 : 1;
        }
        return filled;
    }

    /** The number of cells up to the last that is not empty. */
    int reach() {
        int reach = size();
        while (reach > 0 && shapes.get(reach - 1) == Shape.EMPTY) {
            reach--;
        }
        return reach;
    }

    List<String> words() {
        return texts.stream().filter(text -> !text.isEmpty()).toList();
    }

    boolean isRule() {
        return !shapes.contains(Shape.NUMBER)
                && Shapes.isRule(String.join(" ", texts))
                && words().getFirst().length() > 1;
    }

    /** The row as a note names it. */
    String shown() {
        return "Line " + line + " (" + Notes.quote(String.join(" ", words())) + ")";
    }
}
