package io.filebus.detect;

import io.filebus.format.Cells;
import io.filebus.format.Sentences;

/** A cell that a note points to. */
record Example(long line, String text) {
    static Example of(Cells cells, int cell) {
        return new Example(cells.line(), cells.text(cell).strip());
    }

    String shown() {
        return Sentences.quote(text) + " on line " + line;
    }
}
