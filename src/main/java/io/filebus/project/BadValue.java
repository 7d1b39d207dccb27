package io.filebus.project;

import io.filebus.bus.Values;
import org.apache.commons.lang3.StringUtils;

/** One value cannot be worked out or stored. It is thrown for each bad row, so it has no stack trace. */
public final class BadValue extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int SHOWN_LENGTH = 60;

    private final String reason;

    public BadValue(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    public static BadValue expected(String expected, Object found) {
        String shown = shorten(Values.text(found));
        return new BadValue(
                "expected " + expected + ", found " + (found instanceof String ? '"' + shown + '"' : shown));
    }

    static String shorten(String text) {
        return StringUtils.abbreviate(text, "…", SHOWN_LENGTH + 1);
    }

    public String reason() {
        return reason;
    }
}
