package io.filebus.read;

import io.filebus.bus.Codes;
import io.filebus.bus.ColumnType;
import io.filebus.bus.ExcelText;
import io.filebus.bus.Values;
import io.filebus.bus.Vector;
import io.filebus.bus.WideDigits;
import io.filebus.format.Cells;
import io.filebus.format.Typing;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layouts;

/**
 * A text key that earlier files filled from a number type. Its numbers keep the form that the table has them in, so
 * {@code 1,50} finds the row {@code 1.50}. A code such as {@code 00417}, and any other text, stays as written,
 * unless a workbook stores it as a number. Immutable.
 */
final class NumberKey {
    private final ColumnType type;
    private final Typing typing;

    NumberKey(Format format, Column column) {
        this.type = Layouts.type(column);
        this.typing = new Typing(format, column).strict(true, true);
    }

    /** The row of the vector has the cell's text as written. */
    void respell(Cells cells, int cell, Vector texts, int row) {
        if (!(texts.get(row) instanceof String written) || (isPlain(written) && !cells.isCode(cell))) {
            return;
        }
        char[] text = WideDigits.narrowed(ExcelText.unwrapped(written.strip())).toCharArray();
        var number = new Vector(type, 1);
        boolean isNumber = Codes.form(text, 0, text.length) == Codes.Form.NUMBER && typing.read(cells, cell, number, 0);
        Object value = isNumber ? number.get(0) : null;
        if (value != null) {
            texts.set(row, Values.text(value));
        }
    }

    private boolean isPlain(String text) {
        return type != ColumnType.DOUBLE && text.chars().allMatch(c -> c >= '0' && c <= '9');
    }
}
