package io.filebus.detect;

import io.filebus.detect.Shapes.Shape;
import io.filebus.format.Cells;
import java.util.ArrayList;
import java.util.List;

/**
 * A record near the top or the end of a grid, where it may be something other than data.
 *
 * @param position among all records, blank ones too, from 1
 * @param texts without the space around them
 */
record Row(long position, long line, List<String> texts, List<Shape> shapes) {
    static Row of(long position, Cells cells) {
        List<String> texts = new ArrayList<>(cells.size());
        for (int cell = 0; cell < cells.size(); cell++) {
            texts.add(cells.text(cell).strip());
        }
        return of(position, cells.line(), texts);
    }

    static Row of(long position, long line, List<String> texts) {
        List<Shape> shapes = new ArrayList<>(texts.size());
        texts.forEach(text -> shapes.add(Shapes.of(text)));
        return new Row(position, line, texts, shapes);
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
