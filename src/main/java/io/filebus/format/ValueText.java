package io.filebus.format;

import io.filebus.bus.Values;
import io.filebus.bus.Vector;
import java.time.LocalDate;
import java.util.Objects;

/** Spells values exactly as {@link Values#text} does, but the usual ones straight from their packed form. */
public final class ValueText {
    private static final long FIRST_DAY = LocalDate.of(0, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 31).toEpochDay();
    private static final int DAY = 86_400;
    private static final int SECOND = 1_000_000_000;
    private static final int LONG_DIGITS = 18;

    private char[] chars = new char[64];
    private int length;

    /** Where {@link #spell} left its text, from index 0. */
    public char[] chars() {
        return chars;
    }

    /** Spells a value that is not null, and gives the length of its text. */
    public int spell(Vector vector, int row) {
        length = 0;
        if (!vector.isPacked(row) || !spellPacked(vector, row)) {
            String text = Values.text(Objects.requireNonNull(vector.get(row)));
            length = text.length();
            chars = length > chars.length ? new char[length] : chars;
            text.getChars(0, length, chars, 0);
        }
        return length;
    }

    private boolean spellPacked(Vector vector, int row) {
        long bits = vector.bits(row);
        return switch (vector.type()) {
            case INTEGER -> number(bits, 0);
            case DECIMAL -> number(bits, vector.extra(row));
            case DATE -> date(bits);
            case TIME -> bits % SECOND == 0 && time((int) (bits / SECOND));
            case DATE_TIME -> vector.extra(row) == 0 && moment(bits);
            case INSTANT -> vector.extra(row) == 0 && moment(bits) && mark('Z');
            case DOUBLE, BOOLEAN, STRING, BLOB -> false;
        };
    }

    private boolean number(long unscaled, int scale) {
        if (scale < 0 || scale > LONG_DIGITS || unscaled == Long.MIN_VALUE) {
            return false;
        }
        if (unscaled < 0) {
            mark('-');
        }
        long rest = Math.abs(unscaled);
        int count = 1;
        for (long left = rest; left >= 10; left /= 10) {
            count++;
        }
        digits(rest, Math.max(count, scale + 1));
        if (scale > 0) {
            System.arraycopy(chars, length - scale, chars, length - scale + 1, scale);
            chars[length++ - scale] = '.';
        }
        return true;
    }

    private boolean moment(long second) {
        return date(Math.floorDiv(second, DAY)) && mark('T') && time(Math.floorMod(second, DAY));
    }

    private boolean date(long day) {
        if (day < FIRST_DAY || day > LAST_DAY) {
            return false;
        }
        LocalDate date = LocalDate.ofEpochDay(day);
        return three(date.getYear(), 4, '-', date.getMonthValue(), date.getDayOfMonth());
    }

    private boolean time(int second) {
        return three(second / 3600, 2, ':', second / 60 % 60, second % 60);
    }

    private boolean three(int first, int firstWidth, char between, int second, int third) {
        digits(first, firstWidth);
        mark(between);
        digits(second, 2);
        mark(between);
        digits(third, 2);
        return true;
    }

    private boolean mark(char mark) {
        chars[length++] = mark;
        return true;
    }

    private void digits(long value, int width) {
        long rest = value;
        for (int at = length + width - 1; at >= length; at--) {
            chars[at] = (char) ('0' + rest % 10);
            rest /= 10;
        }
        length += width;
    }
}
