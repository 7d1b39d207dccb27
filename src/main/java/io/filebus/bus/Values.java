package io.filebus.bus;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import org.apache.commons.codec.digest.DigestUtils;

/** Values in the forms that other systems take. */
public final class Values {
    private static final int LONGEST_KEY = 1024;

    private Values() {}

    /** The one spelling of a value: exact digits, ISO 8601 times with seconds, base64 for a blob. */
    public static String text(Object value) {
        return switch (value) {
            case BigDecimal number -> number.toPlainString();
            case LocalTime time -> DateTimeFormatter.ISO_LOCAL_TIME.format(time);
            case LocalDateTime time -> DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time);
            case byte[] bytes -> Base64.getEncoder().encodeToString(bytes);
            default -> value.toString();
        };
    }

    /** A short text that is the same only for values with the same {@link #text}: that itself, or a digest of a long one. */
    public static String key(Object value) {
        String text = value instanceof byte[] bytes && bytes.length > LONGEST_KEY
                ? "#" + DigestUtils.sha256Hex(bytes)
                : text(value);
        // A digest is longer than any text that stands for itself.
        return text.length() <= LONGEST_KEY ? text : LongText.start(text, LONGEST_KEY) + LongText.sha256(text);
    }

    /** For a file's time. No database keeps a finer one, and a value that its column would round is a bad row. */
    public static Instant storable(Instant time) {
        return time.truncatedTo(ChronoUnit.MICROS);
    }
}
