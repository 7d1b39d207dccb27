package io.filebus.project;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Word;

/** The type of a parameter. */
public enum ParameterType implements Word {
    STRING(ColumnType.STRING),
    INTEGER(ColumnType.INTEGER),
    DOUBLE(ColumnType.DOUBLE),
    DECIMAL(ColumnType.DECIMAL),
    DATE_TIME(ColumnType.DATE_TIME),
    BOOLEAN(ColumnType.BOOLEAN),
    BLOB(ColumnType.BLOB),
    ARRAY_STRING(ColumnType.STRING),
    ARRAY_INTEGER(ColumnType.INTEGER),
    ARRAY_DOUBLE(ColumnType.DOUBLE);

    private final ColumnType element;

    ParameterType(ColumnType element) {
        this.element = element;
    }

    /** The type of the value, or of each value of an array. */
    public ColumnType element() {
        return element;
    }

    public boolean array() {
        return this == ARRAY_STRING || this == ARRAY_INTEGER || this == ARRAY_DOUBLE;
    }

    @Override
    public String word() {
        String word = Word.super.word();
        return Character.toUpperCase(word.charAt(0)) + word.substring(1);
    }
}
