package io.filebus.detect;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Conversion;
import io.filebus.bus.Doubles;
import io.filebus.bus.ExcelDates;
import io.filebus.bus.ExcelText;
import io.filebus.bus.WideDigits;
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
    private static final String NAN = "NaN";

    /** The index of the column's cell in a record, or -1 if the file lacks it. */
    final int cell;

    private final NumberTally numbers;
    private final DecimalMark decimalMark;
    private final Format format;
    private final Column given;
    private final TimeTally times;
    private final List<String> statedNulls;
    private final List<String> nullWords = new ArrayList<>();

    /** The types of the cells that the file itself types, and of those that say true or false. */
    private final Set<ColumnType> ownTypes = EnumSet.noneOf(ColumnType.class);

    private final OddCells odd = new OddCells();
    private final boolean unwraps;

    /** Holds the one cell that stands for another, which is spelled in a rare way. */
    private @Nullable Cells respelled;

    /** Whether a number was written as {@code ="7"} or has the format of a code, and so is meant as text. */
    private boolean wrapped;

    private boolean notFinite;
    private long ownValues;
    private boolean closed;
    private long filled;

    Profile(Format format, Column given, int cell) {
        ColumnType type = given.type();
        this.format = format;
        this.given = given;
        this.cell = cell;
        this.numbers = new NumberTally(format, given);
        this.decimalMark = new DecimalMark(format, given, numbers);
        this.times = new TimeTally(format, given);
        this.statedNulls = Layouts.spelling(format, given).nullWords();
        this.unwraps = Layouts.spelling(format, given).excelText();
        this.closed = cell < 0 || (type != null && !type.isNumber() && !(type.isTime() && given.pattern() == null));
    }

    void add(Cells cells) {
        add(cells, cell);
    }

    private void add(Cells cells, int cell) {
        Cells.Kind kind = cell < 0 ? Cells.Kind.ABSENT : cells.kind(cell);
        if (kind == Cells.Kind.VALUE) {
            addValue(cells, cell);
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
            return;
        }
        boolean rare = !closed && (text[from] == '=' || (text[from] | text[to - 1]) >= 0x80);
        if (rare && addRespelled(cells, from, to)) {
            return;
        }
        filled++;
        if (!closed && kind != Cells.Kind.ERROR && !addTyped(cells, cell, from, to) && given.type() == null) {
            addWord(cells, cell);
        }
    }

    private boolean addRespelled(Cells cells, int from, int to) {
        String inside = unwraps ? ExcelText.inside(cells.chars(), from, to) : null;
        String text = inside == null ? WideDigits.narrowed(cells.chars(), from, to) : inside;
        if (text != null) {
            long before = numbers.count;
            addText(text, cells.line());
            wrapped |= inside != null && numbers.count > before;
        }
        return text != null;
    }

    private void addText(String text, long line) {
        Cells one = respelled == null ? new Cells() : respelled;
        respelled = one;
        one.begin(line);
        one.add(Cells.Kind.QUOTED, text);
        add(one, 0);
    }

    boolean isEmpty() {
        return filled == 0;
    }

    private boolean isNumeric() {
        return !closed && numbers.count > 0 && times.count == 0 && !isText();
    }

    boolean isTypeGiven() {
        return given.type() != null;
    }

    /** Whether a later cell could change the answer. */
    boolean isOpen() {
        ColumnType type = given.type();
        if (closed || type == null) {
            return !closed;
        }
        if (type.isTime()) {
            return !times.isProved() && ownTypes.isEmpty();
        }
        boolean unproved = !decimalMark.isStated() && provedMark() == null;
        return unproved
                && (decimalMark.isAmbiguous()
                        || (type != ColumnType.INTEGER
                                && !format.hasUsualPoint()
                                && !(format.has(Trait.SHEETS) && format.has(Trait.OWN_NUMBERS))));
    }

    /** The decimal mark that this column's own cells prove, or null. */
    @Nullable
    String provedMark() {
        return isNumeric() && !isCode() ? decimalMark.proved() : null;
    }

    /** The column with all that it left out, given the decimal mark of the file as a whole. */
    Column column(@Nullable String fileMark, Notes notes) {
        ColumnType type = given.type();
        if (type != null) {
            Column timed = !closed && type.isTime() ? times.column(notes) : null;
            return timed != null ? timed : isNumeric() ? marked(numbers.column(), fileMark, notes) : given;
        }
        Column column = closed || isText() ? null : detected(fileMark, notes);
        if (column == null) {
            explainText(notes);
            return given.withType(ColumnType.STRING);
        }
        Example first = odd.first();
        if (first != null) {
            notes.add("The column " + Sentences.quote(given.name()) + " is "
                    + Layouts.type(column).word() + ", as nearly all its values are. " + first.shown()
                    + " is a bad row.");
        }
        if (column.type() == ColumnType.DOUBLE) {
            nullWords.removeIf(NAN::equalsIgnoreCase);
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

    private long values() {
        return numbers.count + times.count + ownValues;
    }

    /** Whether the odd cells are too many, or too much like codes, to be bad rows. */
    private boolean isText() {
        return !OddCells.areFew(odd.count(), values()) || (numbers.count > 0 && odd.areCodes(numbers.hasFractions()));
    }

    private @Nullable Column detected(@Nullable String fileMark, Notes notes) {
        Set<ColumnType> types = EnumSet.noneOf(ColumnType.class);
        types.addAll(ownTypes);
        if (numbers.count > 0 || (notFinite && hasOwnNumbers())) {
            boolean sound = decimalMark.isUniform(odd.count())
                    && numbers.amounts.isProved(numbers.count)
                    && (!notFinite || numbers.fitDouble());
            return !types.isEmpty() || times.count > 0 || isCode() || !sound
                    ? null
                    : marked(numbers.column(), fileMark, notes);
        }
        Column column = times.count > 0 ? times.column(notes) : given;
        if (column == null || notFinite) {
            return null;
        }
        if (column.type() != null) {
            types.add(column.type());
        }
        if (types.contains(ColumnType.DATE_TIME)) {
            types.remove(ColumnType.DATE);
        }
        if (given.excelDates() != null && types.size() > 1) {
            // Among dates, a serial below 1 is a bad row.
            types.remove(ColumnType.TIME);
        }
        return types.size() == 1 ? column.withType(types.iterator().next()) : null;
    }

    private Column marked(Column column, @Nullable String fileMark, Notes notes) {
        String meaning = given.pattern() == null && column.pattern() != null ? numbers.amounts.meaning() : null;
        if (meaning != null) {
            notes.warn("In the column " + Sentences.quote(given.name()) + ", " + meaning);
        }
        String mark = decimalMark.choose(provedMark(), fileMark);
        String doubt = mark == null ? decimalMark.doubt() : null;
        if (doubt != null) {
            notes.doubt(doubt);
            return column.type() == null ? column.withType(ColumnType.DECIMAL) : column;
        }
        Column marked = mark == null || mark.equals(fileMark) || decimalMark.isStated()
                ? column
                : column.withDecimalSeparator(mark);
        if (column.type() != null) {
            return marked;
        }
        Marked read = ",".equals(mark) ? numbers.comma : numbers.point;
        boolean decimal =
                read.fractional || numbers.hasPlusLast() || column.pattern() != null || column.scale() != null;
        return marked.withType(
                notFinite || numbers.areFloating()
                        ? ColumnType.DOUBLE
                        : decimal ? ColumnType.DECIMAL : ColumnType.INTEGER);
    }

    private boolean isCode() {
        return given.type() == null && given.scale() == null && (wrapped || numbers.areCodes());
    }

    private void addValue(Cells cells, int cell) {
        Object value = cells.value(cell);
        if (cells.isCode(cell)) {
            wrapped = true;
            if (given.type() != null && given.type().isNumber()) {
                filled++;
                return;
            }
        }
        if (value instanceof String text) {
            addText(text, cells.line());
            return;
        }
        filled++;
        if (numbers.count > 0 && given.type() == null) {
            // A spreadsheet makes a date of a number that is typed with the wrong mark.
            addOdd(cells, cell);
            return;
        }
        ownValues++;
        for (ColumnType type : ColumnType.values()) {
            if (type.valueClass().isInstance(value)) {
                ownTypes.add(type);
            }
        }
    }

    private boolean addTyped(Cells cells, int cell, int from, int to) {
        ColumnType type = given.type();
        if (!statedNulls.isEmpty()
                && statedNulls.stream().anyMatch(cells.text(cell).strip()::equalsIgnoreCase)) {
            return true;
        }
        if (type != null) {
            return type.isNumber() ? numbers.add(cells, cell, from, to) : times.add(cells, cell);
        }
        if (given.excelDates() != null) {
            return addSerial(cells.text(cell).strip()) || times.add(cells, cell);
        }
        // JSON has numbers of its own, so digits in a string are meant as text.
        boolean mayBeNumber = times.count == 0 && (!hasOwnNumbers() || cells.kind(cell) == Cells.Kind.NUMBER);
        return (mayBeNumber && ownTypes.isEmpty() && numbers.add(cells, cell, from, to))
                || (numbers.count == 0 && !ownTypes.contains(ColumnType.BOOLEAN) && times.add(cells, cell));
    }

    private boolean addSerial(String text) {
        ColumnType type = ExcelDates.typeOf(text);
        if (type != null) {
            ownTypes.add(type);
            ownValues++;
        }
        return type != null;
    }

    private void addWord(Cells cells, int cell) {
        String word = cells.text(cell).strip();
        if (word.equalsIgnoreCase("true") || word.equalsIgnoreCase("false")) {
            ownTypes.add(ColumnType.BOOLEAN);
            ownValues++;
        } else if (isNotFinite(word, cells.kind(cell))) {
            notFinite = true;
        } else if (isNullWord(word) && nullWords.size() < MOST_NULL_WORDS) {
            if (!nullWords.contains(word)) {
                nullWords.add(word);
            }
        } else if (!OddCells.isSheetError(word)) {
            addOdd(cells, cell);
        }
    }

    private void addOdd(Cells cells, int cell) {
        if (!closed) {
            odd.add(cells, cell);
            closed = odd.areMany(values());
        }
    }

    /** In a table, NaN is how programs write a missing value, and INF may be a code. */
    private boolean isNotFinite(String word, Cells.Kind kind) {
        boolean sure = hasOwnNumbers()
                ? kind == Cells.Kind.TEXT || numbers.count > 0
                : !word.equalsIgnoreCase(NAN) && !word.equals("INF");
        return sure && Doubles.isNotFinite(word.toCharArray(), 0, word.length());
    }

    private boolean hasOwnNumbers() {
        return format.has(Trait.NODES) && format.has(Trait.OWN_NUMBERS);
    }

    static boolean isNullWord(String word) {
        return Shapes.of(word) == Shape.MISSING || word.equalsIgnoreCase("missing") || TimePatterns.isZeroDate(word);
    }

    /** Says why a column that has numbers or dates is text all the same. */
    private void explainText(Notes notes) {
        String start = Detection.whyText(given.name());
        Example firstText = odd.first();
        if (numbers.amounts.mayHaveSeveralCurrencies(numbers.count)) {
            notes.warn(start + "its amounts do not all have the same currency.");
        } else if (firstText == null && numbers.amounts.isSideInDoubt()) {
            notes.warn(start + numbers.amounts.advice());
        } else if (firstText == null && notFinite && !numbers.fitDouble()) {
            notes.warn(start + "only a Double holds its NaN or Infinity, and that would round its other numbers.");
        } else if (firstText != null && values() > odd.count()) {
            notes.warn(start + firstText.shown() + " is unlike its " + (numbers.count > 0 ? "numbers" : "dates") + ".");
        } else if (firstText == null && isCode()) {
            notes.add(
                    start
                            + "its digits are codes, such as 007, +4712345678, 12E3, a version or an IP address, or too long for a number.");
        } else if (firstText == null
                && numbers.count + times.count > 0
                && numbers.amounts.isEmpty()
                && times.areDates()) {
            notes.warn(start + "its numbers or dates are not all valid in one spelling.");
        }
    }
}
