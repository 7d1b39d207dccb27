package io.filebus.bus;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/** The type of a column on the bus. */
public enum ColumnType implements Word {
    STRING("String", String.class),
    INTEGER("Integer", Long.class),
    DECIMAL("Decimal", BigDecimal.class),
    DOUBLE("Double", Double.class),
    BOOLEAN("Boolean", Boolean.class),
    DATE("Date", LocalDate.class),
    TIME("Time", LocalTime.class),
    DATE_TIME("DateTime", LocalDateTime.class),
    INSTANT("Instant", Instant.class),
    BLOB("Blob", byte[].class);

    private final String word;
    private final Class<?> valueClass;

    ColumnType(String word, Class<?> valueClass) {
        this.word = word;
        this.valueClass = valueClass;
    }

    @Override
    public String word() {
        return word;
    }

    /** Such as "a Date" or "an Instant". */
    public String withArticle() {
        return (word.startsWith("I") ? "an " : "a ") + word;
    }

    /** The class of the values that {@link Vector#get} returns and {@link Vector#set} takes. */
    public Class<?> valueClass() {
        return valueClass;
    }

    public boolean isNumber() {
        return this == INTEGER || this == DECIMAL || this == DOUBLE;
    }

    /** Whether the values are dates, times of day or both. */
    public boolean isTime() {
        return this == DATE || this == TIME || this == DATE_TIME || this == INSTANT;
    }
}
