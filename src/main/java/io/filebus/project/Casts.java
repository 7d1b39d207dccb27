package io.filebus.project;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Values;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.Locale;

/** A value as another type, exactly or not at all. Text must be spelled as {@link Values#text} spells it. */
public final class Casts {
    /** The most digits on either side of a decimal's point. */
    public static final int MAX_DIGITS = 1000;

    private Casts() {}

    /** Whether any value of one type can be cast to the other. */
    public static boolean possible(ColumnType from, ColumnType to) {
        return from == to
                || to == ColumnType.STRING
                || from == ColumnType.STRING
                || (numeric(from) && numeric(to))
                || (dated(from) && dated(to))
                || (from == ColumnType.BOOLEAN && numeric(to))
                || (from == ColumnType.INTEGER && to == ColumnType.BOOLEAN);
    }

    public static boolean numeric(ColumnType type) {
        return type == ColumnType.INTEGER || type == ColumnType.DECIMAL || type == ColumnType.DOUBLE;
    }

    public static boolean dated(ColumnType type) {
        return type == ColumnType.DATE || type == ColumnType.DATE_TIME || type == ColumnType.INSTANT;
    }

    public static Object exact(Object value, ColumnType to) {
        return exact(value, to, ZoneOffset.UTC);
    }

    /** Throws {@link BadValue} if anything would be lost. The zone lies between an Instant and the local types. */
    public static Object exact(Object value, ColumnType to, ZoneId zone) {
        if (to.valueClass().isInstance(value)) {
            return value;
        }
        try {
            return switch (to) {
                case STRING -> Values.text(value);
                case INTEGER -> Long.valueOf(decimal(value).longValueExact());
                case DECIMAL -> decimal(value);
                case DOUBLE -> Double.valueOf(binary(decimal(value)));
                case BOOLEAN -> Boolean.valueOf(flag(value));
                case DATE -> date(local(value, zone));
                case TIME -> LocalTime.parse(Values.text(value).strip());
                case DATE_TIME -> local(value, zone);
                case INSTANT -> instant(value, zone);
                case BLOB -> Base64.getDecoder().decode(Values.text(value));
            };
        } catch (ArithmeticException | IllegalArgumentException | DateTimeException e) {
            throw BadValue.expected(expected(to), value);
        }
    }

    /** The same number, if it is within {@link #MAX_DIGITS}. */
    public static BigDecimal bounded(BigDecimal number) {
        if (number.scale() > MAX_DIGITS || number.precision() - (long) number.scale() > MAX_DIGITS) {
            throw new BadValue("the number has more than " + MAX_DIGITS + " digits before or after its point");
        }
        return number;
    }

    private static String expected(ColumnType type) {
        return switch (type) {
            case STRING -> "text";
            case INTEGER -> "a whole number of up to 64 bits";
            case DECIMAL, DOUBLE -> "a number such as 1234.5";
            case BOOLEAN -> "true or false";
            case DATE -> "a date such as 2026-03-31";
            case TIME -> "a time such as 14:30:00";
            case DATE_TIME -> "a date and time without a zone, such as 2026-03-31T14:30:00";
            case INSTANT -> "a date and time such as 2026-03-31T14:30:00Z";
            case BLOB -> "base64";
        };
    }

    private static BigDecimal decimal(Object value) {
        return switch (value) {
            case BigDecimal number -> number;
            case Long number -> BigDecimal.valueOf(number);
            case Double number -> BigDecimal.valueOf(number);
            case Boolean flag -> flag ? BigDecimal.ONE : BigDecimal.ZERO;
            case String text when text.length() <= 2 * MAX_DIGITS -> bounded(new BigDecimal(text.strip()));
            default -> throw new IllegalArgumentException();
        };
    }

    /** A double stands for the shortest decimal that reads back as it, so 0.1 is exact. */
    private static double binary(BigDecimal number) {
        double binary = number.doubleValue();
        if (!Double.isFinite(binary) || BigDecimal.valueOf(binary).compareTo(number) != 0) {
            throw BadValue.expected("a number that a Double holds without rounding", number);
        }
        return binary;
    }

    private static boolean flag(Object value) {
        return switch (Values.text(value).strip().toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1" -> true;
            case "false", "f", "no", "n", "0" -> false;
            default -> throw new IllegalArgumentException();
        };
    }

    private static LocalDate date(LocalDateTime time) {
        if (!time.toLocalTime().equals(LocalTime.MIDNIGHT)) {
            throw BadValue.expected("a date without a time of day", time);
        }
        return time.toLocalDate();
    }

    private static LocalDateTime local(Object value, ZoneId zone) {
        return switch (value) {
            case LocalDateTime time -> time;
            case LocalDate date -> date.atStartOfDay();
            case Instant time -> LocalDateTime.ofInstant(time, zone);
            default -> {
                String text = iso(value);
                yield text.contains("T")
                        ? LocalDateTime.parse(text)
                        : LocalDate.parse(text).atStartOfDay();
            }
        };
    }

    private static Instant instant(Object value, ZoneId zone) {
        if (value instanceof String && iso(value).matches(".*T.*[Z+-].*")) {
            return OffsetDateTime.parse(iso(value)).toInstant();
        }
        LocalDateTime time = local(value, zone);
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(time);
        if (offsets.size() != 1) {
            throw BadValue.expected("a time that the clocks of " + zone + " show exactly once", time);
        }
        return time.toInstant(offsets.getFirst());
    }

    private static String iso(Object value) {
        return Values.text(value).strip().replace(' ', 'T');
    }
}
