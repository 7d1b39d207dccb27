package io.filebus.detect;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Conversion;
import io.filebus.detect.NumberTally.Marked;
import io.filebus.detect.Shapes.Shape;
import io.filebus.format.Cells;
import io.filebus.format.Sentences;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the cells of one column have shown so far, and the type and spelling that follow. Its size is bounded. */
final class Profile {
    private static final int MOST_NULL_WORDS = 8;

    /** The index of the column's cell in a record, or -1 if the file lacks it. */
    final int cell;

    final NumberTally numbers;

    private final Format format;
    private final Column given;
    private final TimeTally times;
    private final List<String> statedNulls;
    private final List<String> nullWords = new ArrayList<>();

    /** The types of the cells that the file itself types, and of those that say true or false. */
    private final Set<ColumnType> ownTypes = EnumSet.noneOf(ColumnType.class);

    private @Nullable Example firstText;
    private boolean closed;
    private long filled;
    private long empty;

    Profile(Format format, Column given, int cell) {
        ColumnType type = given.type();
        this.format = format;
        this.given = given;
        this.cell = cell;
        this.numbers = new NumberTally(format, given);
        this.times = new TimeTally(format, given);
        this.statedNulls = Layouts.spelling(format, given).nullWords();
        this.closed = cell < 0 || (type != null && !type.isNumber() && !(type.isTime() && given.pattern() == null));
    }

    void add(Cells cells) {
        Cells.Kind kind = cell < 0 ? Cells.Kind.ABSENT : cells.kind(cell);
        if (kind == Cells.Kind.VALUE) {
            addValue(cells);
            return;
        }
        char[] text = cells.chars();
        int from = kind == Cells.Kind.ABSENT ? 0 : cells.start(cell);
        int to = kind == Cells.Kind.ABSENT ? 0 : cells.end(cell);
        while (from < to && Conversion.isSpace(text[from])) {
            from++;
        }
        while (from < to && Conversion.isSpace(text[to - 1])) {
            to--;
        }
        if (from == to) {
            empty++;
            return;
        }
        filled++;
        if (!closed && kind != Cells.Kind.ERROR && !addTyped(cells, from, to) && given.type() == null) {
            addWord(cells);
        }
        // One word makes the column text. It is followed a little further only to tell whether that deserves a note.
        closed |= firstText != null && numbers.count + times.count > 1;
    }

    boolean isEmpty() {
        return filled == 0;
    }

    boolean isAlwaysFilled() {
        return empty == 0 && filled > 0;
    }

    boolean isNumeric() {
        return !closed && firstText == null && numbers.count > 0 && times.count == 0;
    }

    /** Whether the column has held only numbers, dates or the like. */
    boolean isTyped() {
        return given.type() == null
                ? !closed && numbers.count + times.count + ownTypes.size() > 0
                : given.type() != ColumnType.STRING;
    }

    boolean isTypeGiven() {
        return given.type() != null;
    }

    /** Whether a later cell could change the answer. */
    boolean isOpen() {
        ColumnType type = given.type();
        if (closed || type == null) {
            return !closed && firstText == null;
        }
        if (type.isTime()) {
            return !times.isProved() && ownTypes.isEmpty();
        }
        boolean unproved = statedMark() == null && provedMark() == null;
        return unproved
                && (isAmbiguous()
                        || (type != ColumnType.INTEGER
                                && !pointIsUsual()
                                && !(format.has(Trait.SHEETS) && format.has(Trait.OWN_NUMBERS))));
    }

    /** The decimal mark that this column's own cells prove, or null. */
    @Nullable
    String provedMark() {
        if (!isNumeric() || isCode() || numbers.point.proofs == numbers.comma.proofs) {
            return null;
        }
        return numbers.point.proofs > numbers.comma.proofs ? "." : ",";
    }

    /** The column with all that it left out, given the decimal mark of the file as a whole. */
    Column column(@Nullable String fileMark, Notes notes) {
        ColumnType type = given.type();
        if (type != null) {
            Column timed = !closed && type.isTime() ? times.column(notes) : null;
            return timed != null ? timed : isNumeric() ? marked(given, fileMark, notes) : given;
        }
        Column column = firstText != null || closed ? null : detected(fileMark, notes);
        if (column == null) {
            explainText(notes);
            return given.withType(ColumnType.STRING);
        }
        if (nullWords.isEmpty()) {
            return column;
        }
        notes.warn("In the column " + Sentences.quote(given.name()) + ", "
                + String.join(" or ", nullWords.stream().map(Sentences::quote).toList()) + " is read as no value.");
        List<String> all = new ArrayList<>(statedNulls);
        all.addAll(nullWords);
        return column.withNullWords(all);
    }

    private @Nullable Column detected(@Nullable String fileMark, Notes notes) {
        Set<ColumnType> types = EnumSet.noneOf(ColumnType.class);
        types.addAll(ownTypes);
        if (numbers.count > 0) {
            boolean bothMarks = numbers.point.proofs > 0 && numbers.comma.proofs > 0 && statedMark() == null;
            return !types.isEmpty() || times.count > 0 || isCode() || bothMarks
                    ? null
                    : marked(numbers.column(), fileMark, notes);
        }
        Column column = times.count > 0 ? times.column(notes) : given;
        if (column == null) {
            return null;
        }
        if (column.type() != null) {
            types.add(column.type());
        }
        if (types.contains(ColumnType.DATE_TIME)) {
            types.remove(ColumnType.DATE);
        }
        return types.size() == 1 ? column.withType(types.iterator().next()) : null;
    }

    private Column marked(Column column, @Nullable String fileMark, Notes notes) {
        String mark = statedMark();
        Column marked = column;
        if (mark == null) {
            boolean doubted = fileMark != null && isAmbiguous() && numbers.speaksAgainst(fileMark);
            mark = provedMark() != null ? provedMark() : doubted ? null : fileMark;
            Example example = numbers.ambiguous;
            if (mark == null && example != null && isAmbiguous()) {
                notes.doubt("Line " + example.line() + ": " + Sentences.quote(example.text()) + " in the column "
                        + Sentences.quote(given.name())
                        + " may have a decimal mark or a thousands mark, and no other value"
                        + " settles it. Set format.decimalSeparator to \".\" or \",\".");
                return column.type() == null ? column.withType(ColumnType.DECIMAL) : column;
            }
            marked = mark == null || mark.equals(fileMark) ? column : column.withDecimalSeparator(mark);
        }
        if (column.type() != null) {
            return marked;
        }
        Marked read = ",".equals(mark) ? numbers.comma : numbers.point;
        boolean decimal = read.fractional || column.pattern() != null || column.scale() != null;
        return marked.withType(
                numbers.floating ? ColumnType.DOUBLE : decimal ? ColumnType.DECIMAL : ColumnType.INTEGER);
    }

    private boolean isAmbiguous() {
        Example example = numbers.ambiguous;
        return example != null && (example.text().contains(",") || !pointIsUsual());
    }

    /** Where commas part the fields, and in XML and JSON, nobody groups thousands with a point unless a value says so. */
    private boolean pointIsUsual() {
        return format.has(Trait.DELIMITERS)
                ? ",".equals(format.delimiter()) || ", ".equals(format.delimiter())
                : !format.has(Trait.GRID);
    }

    private @Nullable String statedMark() {
        boolean stated = given.decimalSeparator() != null
                || format.decimalSeparator() != null
                || given.thousandsSeparator() != null
                || format.thousandsSeparator() != null;
        return stated ? Layouts.spelling(format, given).decimalMark() : null;
    }

    private boolean isCode() {
        return given.type() == null && given.scale() == null && numbers.areCodes();
    }

    private void addValue(Cells cells) {
        Object value = cells.value(cell);
        if (value instanceof String text) {
            var plain = new Cells();
            plain.begin(cells.line());
            for (int i = 0; i < cell; i++) {
                plain.addAbsent();
            }
            plain.add(Cells.Kind.QUOTED, text);
            add(plain);
            return;
        }
        filled++;
        for (ColumnType type : ColumnType.values()) {
            if (type.valueClass().isInstance(value)) {
                ownTypes.add(type);
            }
        }
    }

    private boolean addTyped(Cells cells, int from, int to) {
        ColumnType type = given.type();
        if (!statedNulls.isEmpty()
                && statedNulls.stream().anyMatch(cells.text(cell).strip()::equalsIgnoreCase)) {
            return true;
        }
        if (type != null) {
            return type.isNumber() ? numbers.add(cells, cell, from, to) : times.add(cells, cell);
        }
        // JSON has numbers of its own, so digits in a string are meant as text.
        boolean json = format.has(Trait.NODES) && format.has(Trait.OWN_NUMBERS);
        boolean mayBeNumber = times.count == 0 && (!json || cells.kind(cell) == Cells.Kind.NUMBER);
        return (mayBeNumber && ownTypes.isEmpty() && numbers.add(cells, cell, from, to))
                || (numbers.count == 0 && !ownTypes.contains(ColumnType.BOOLEAN) && times.add(cells, cell));
    }

    private void addWord(Cells cells) {
        String word = cells.text(cell).strip();
        if (word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false")) {
            ownTypes.add(ColumnType.BOOLEAN);
        } else if (Shapes.of(word) == Shape.MISSING && nullWords.size() < MOST_NULL_WORDS) {
            if (!nullWords.contains(word)) {
                nullWords.add(word);
            }
        } else {
            closed = firstText != null;
            firstText = firstText == null ? Example.of(cells, cell) : firstText;
        }
    }

    /** Says why a column that has numbers or dates is text all the same. */
    private void explainText(Notes notes) {
        String start = "The column " + Sentences.quote(given.name()) + " is text: ";
        if (firstText != null && numbers.count + times.count > 1) {
            notes.warn(start + firstText.shown() + " is unlike its " + (numbers.count > 0 ? "numbers" : "dates") + ".");
        } else if (firstText == null && isCode()) {
            notes.add(start
                    + "its digits are codes, with a leading zero, a plus sign or an E, or too long for a number.");
        } else if (firstText == null && numbers.count + times.count > 0) {
            notes.warn(start + "its numbers or dates are not all valid in one spelling.");
        }
    }
}
