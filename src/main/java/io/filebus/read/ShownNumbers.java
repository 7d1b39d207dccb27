package io.filebus.read;

import io.filebus.bus.ColumnType;
import io.filebus.bus.RefusedException;
import io.filebus.format.Cells;
import io.filebus.format.Sentences;
import io.filebus.format.Unit;
import io.filebus.layout.Column;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Sees that a column does not lose in silence what a spreadsheet only shows: the zeros of a code, or units that differ
 * from row to row. A column of text gets a note, and one of numbers refuses the file unless its type is stated.
 */
final class ShownNumbers {
    private record Seen(Unit unit, String text, long line) {}

    private static final Unit NONE = new Unit("", "");

    private final Column column;
    private final ColumnType type;
    private @Nullable Seen named;

    /** The currency in the column's pattern, until a cell of text has had it. */
    private @Nullable Unit ofTexts;

    /** The first positive and the first negative number. Their sides may differ, as their signs do. */
    private final @Nullable Seen[] signed = new Seen[2];

    private @Nullable String note;

    private ShownNumbers(Column column) {
        this.column = column;
        this.type = Layouts.type(column);
        this.ofTexts = column.pattern() == null ? null : Unit.in(column.pattern(), false);
    }

    /** One for each column of a complete layout that needs it, to serve all sheets of a file. */
    static List<ShownNumbers> of(Layout complete, ReadSettings settings) {
        return Layouts.fileColumns(settings.forValues(complete)).stream()
                .filter(column -> Layouts.format(complete).has(Trait.SHEETS))
                .filter(column -> Layouts.type(column) == ColumnType.STRING
                        || (Layouts.type(column).isNumber() && !column.hasStatedType()))
                .map(ShownNumbers::new)
                .toList();
    }

    String column() {
        return column.name();
    }

    Optional<String> note() {
        return Optional.ofNullable(note);
    }

    void verify(Cells cells, int cell) {
        if (note != null) {
            return;
        }
        if (cells.isCode(cell)) {
            verifyCode(cells, cell);
        } else if (cells.kind(cell) == Cells.Kind.NUMBER && (type.isNumber() || cells.textWithUnit(cell) == null)) {
            verifyUnit(cells, cell, Objects.requireNonNullElse(cells.unit(cell), NONE));
        } else if (ofTexts != null
                && !ofTexts.name().isEmpty()
                && cells.text(cell).contains(ofTexts.name())) {
            verifyName(cells, cell, ofTexts);
            ofTexts = null;
        }
    }

    private void verifyCode(Cells cells, int cell) {
        if (type.isNumber() && !column.hasTargetType() && !cells.text(cell).equals(cells.number(cell))) {
            lost(
                    "Line " + cells.line() + ": " + Sentences.quote(cells.text(cell)) + " in the column "
                            + Sentences.quote(column.name()) + " is stored as " + cells.number(cell) + ".",
                    "The type String keeps it as shown.",
                    "Set the column's type to String to keep it as shown, or to " + type.word() + " for the number");
        }
    }

    private void verifyUnit(Cells cells, int cell, Unit unit) {
        char first = cells.chars()[cells.start(cell)];
        if (first == '0' && cells.end(cell) == cells.start(cell) + 1) {
            return;
        }
        if (!unit.name().isEmpty()) {
            verifyName(cells, cell, unit);
        }
        int sign = first == '-' ? 1 : 0;
        Seen before = signed[sign];
        if (before == null) {
            signed[sign] = seen(cells, cell, unit);
        } else if (!unit.side().equalsIgnoreCase(before.unit().side())) {
            mixed(before, cells, cell, unit);
        }
    }

    private void verifyName(Cells cells, int cell, Unit unit) {
        if (named == null) {
            named = seen(cells, cell, unit);
        } else if (!unit.isNamedLike(named.unit())) {
            mixed(named, cells, cell, unit);
        }
    }

    private static Seen seen(Cells cells, int cell, Unit unit) {
        String text = cells.kind(cell) == Cells.Kind.NUMBER ? unit.after(cells.text(cell)) : cells.text(cell);
        return new Seen(
                unit, Sentences.quote(Objects.requireNonNullElse(cells.textWithUnit(cell), text)), cells.line());
    }

    private void mixed(Seen before, Cells cells, int cell, Unit unit) {
        lost(
                "Line " + cells.line() + ": the column " + Sentences.quote(column.name()) + " shows "
                        + seen(cells, cell, unit).text() + ", but " + before.text() + " on line " + before.line() + ".",
                "Only the numbers are read.",
                (cells.textWithUnit(cell) == null
                                ? "Ask the sender to write the currency or unit in a column of its own, or"
                                : "Set the column's type to String to keep the text, or")
                        + " set the column's type to " + ColumnType.DECIMAL.word()
                        + " to take the numbers alone");
    }

    private void lost(String finding, String outcome, String advice) {
        if (type.isNumber()) {
            throw new RefusedException(finding + " " + advice
                    + ", without \"detected\". A layout that has columns reads only those, so list them all.");
        }
        note = finding + " " + outcome;
    }
}
