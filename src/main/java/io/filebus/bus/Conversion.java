package io.filebus.bus;

import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * The one way from text to a value. It is strict: nothing is rounded, rolled over or swapped. Text that is no value of
 * the type gives false, not an exception. Immutable, so threads may share one.
 */
public final class Conversion {
    /** Stand in where the type has no use for them. */
    private static final Numbers NO_NUMBERS = new Numbers(ColumnType.INTEGER, Spelling.PLAIN);

    private static final Times NO_TIMES = new Times(ColumnType.DATE, Spelling.PLAIN);

    private final ColumnType type;
    private final Spelling spelling;
    private final boolean trims;
    private final Words nullWords;
    private final Words trueWords;
    private final Words falseWords;
    private final Numbers numbers;
    private final Times times;

    /** Throws {@link IllegalArgumentException} if the pattern is none for the type. */
    public Conversion(ColumnType type, Spelling spelling) {
        this.type = type;
        this.spelling = spelling;
        this.trims = type != ColumnType.STRING || spelling.trim();
        this.nullWords = new Words(spelling.nullWords());
        this.trueWords = type == ColumnType.BOOLEAN ? new Words(spelling.trueWords()) : Words.NONE;
        this.falseWords = type == ColumnType.BOOLEAN ? new Words(spelling.falseWords()) : Words.NONE;
        this.numbers = type.isNumber() ? new Numbers(type, spelling) : NO_NUMBERS;
        this.times = type.isTime() ? new Times(type, spelling) : NO_TIMES;
    }

    /** Sets a row to the value of the text from {@code start} to {@code end}. Blank text and null words are null. */
    public boolean read(char[] text, int start, int end, Vector vector, int row) {
        int from = start;
        int to = end;
        if (trims) {
            while (from < to && isSpace(text[from])) {
                from++;
            }
            while (from < to && isSpace(text[to - 1])) {
                to--;
            }
        }
        if (from == to || nullWords.has(text, from, to)) {
            vector.setNull(row);
            return true;
        }
        return switch (type) {
            case STRING -> string(text, from, to, vector, row);
            case INTEGER, DECIMAL, DOUBLE ->
                numbers.read(text, from, to, vector, row) || respelled(text, from, to, vector, row);
            case DATE, TIME, DATE_TIME, INSTANT ->
                times.read(text, from, to, vector, row) || respelled(text, from, to, vector, row);
            case BOOLEAN -> flag(text, from, to, vector, row) || respelled(text, from, to, vector, row);
            case BLOB -> blob(new String(text, from, to - from), vector, row);
        };
    }

    /** The rare spellings, which are only tried once the text is no value as it stands. */
    private boolean respelled(char[] text, int from, int to, Vector vector, int row) {
        String plain = spelling.excelText() ? ExcelText.inside(text, from, to) : null;
        plain = plain == null ? WideDigits.narrowed(text, from, to) : plain;
        return plain == null
                ? type.isTime() && times.readSerial(text, from, to, vector, row)
                : read(plain, vector, row);
    }

    /** As {@link #read}, but a String keeps the space around it. */
    public boolean readQuoted(char[] text, int start, int end, Vector vector, int row) {
        return (type == ColumnType.STRING && start < end && !nullWords.has(text, start, end))
                ? string(text, start, end, vector, row)
                : read(text, start, end, vector, row);
    }

    public boolean read(String text, Vector vector, int row) {
        return read(text.toCharArray(), 0, text.length(), vector, row);
    }

    /** The value of a text, or null if it is blank or no value of the type. */
    public @Nullable Object value(String text) {
        var vector = new Vector(type, 1);
        return read(text, vector, 0) ? vector.get(0) : null;
    }

    /** What the text must be, to follow the word "expected". */
    public String expected() {
        return switch (type) {
            case STRING -> "text";
            case INTEGER, DECIMAL, DOUBLE -> numbers.expected();
            case DATE, TIME, DATE_TIME, INSTANT -> times.expected();
            case BOOLEAN ->
                "a Boolean (" + String.join(", ", spelling.trueWords()) + " or "
                        + String.join(", ", spelling.falseWords()) + ")";
            case BLOB -> "a Blob in base64";
        };
    }

    /** For a text that is no value: the setting that would read it, to follow a reason; or else empty. */
    public String advice(String text) {
        return type.isTime() && spelling.excelDates() == 0 && ExcelDates.isLikely(text)
                ? "; this looks like an Excel date or time, which the column reads with excelDates set to 1900,"
                        + " or to 1904 for that date system"
                        + (type == ColumnType.INSTANT && spelling.zone() == null ? ", a zone and the type Instant" : "")
                        + " (a layout that has columns reads only those, so list them all)"
                : "";
    }

    /** Whether trimming drops this character. */
    public static boolean isSpace(char c) {
        return c <= ' ' ? (c == ' ' || (c >= '\t' && c <= '\r')) : c == '\u00A0';
    }

    private boolean string(char[] text, int from, int to, Vector vector, int row) {
        String inside = text[from] == '=' && spelling.excelText() ? ExcelText.inside(text, from, to) : null;
        if (inside == null) {
            vector.setString(row, new String(text, from, to - from));
        } else if (inside.isEmpty() || nullWords.has(inside.toCharArray(), 0, inside.length())) {
            vector.setNull(row);
        } else {
            vector.setString(row, inside);
        }
        return true;
    }

    private boolean flag(char[] text, int from, int to, Vector vector, int row) {
        boolean yes = trueWords.has(text, from, to);
        if (!yes && !falseWords.has(text, from, to)) {
            return false;
        }
        vector.setPacked(row, yes ? 1 : 0);
        return true;
    }

    private static boolean blob(String text, Vector vector, int row) {
        try {
            vector.set(row, Base64.getDecoder().decode(text.replace("\r", "").replace("\n", "")));
            return true;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }
}
