package io.filebus.format;

import io.filebus.bus.RefusedException;
import io.filebus.bus.Word;
import io.filebus.layout.Limits;

/** One of a format's {@link Limits}, and the refusal that names it. Line 0 stands for the file as a whole. */
public enum Limit implements Word {
    FIELD_SIZE("a value is longer than", "characters"),
    RECORD_SIZE("a record is longer than", "characters"),
    COLUMNS("there are more than", "columns"),
    NESTING("the document is nested deeper than", "levels"),
    EXPANSION("the content unpacks to more than", "times its packed size"),
    FILE_VALUE_SIZE("the file, which is to be one value, has more than", "bytes");

    private final String excess;
    private final String unit;

    Limit(String excess, String unit) {
        this.excess = excess;
        this.unit = unit;
    }

    public void check(long amount, Limits limits, long line) {
        if (amount > most(limits)) {
            throw exceeded(limits, line);
        }
    }

    public RefusedException exceeded(Limits limits, long line) {
        return new RefusedException((line == 0 ? "Too large: " : "Line " + line + ": ") + excess + " " + most(limits)
                + " " + unit + ", the limit format.limits." + word() + ". Raise it if the file is as it should be.");
    }

    private int most(Limits limits) {
        return switch (this) {
            case FIELD_SIZE -> limits.maxFieldSize();
            case RECORD_SIZE -> limits.maxRecordSize();
            case COLUMNS -> limits.maxColumns();
            case NESTING -> limits.maxNesting();
            case EXPANSION -> limits.maxExpansion();
            case FILE_VALUE_SIZE -> limits.maxFileValueSize();
        };
    }
}
