package io.filebus.project;

import io.filebus.bus.Word;

/** The type of a parameter. */
public enum ParameterType implements Word {
    STRING,
    INTEGER,
    DOUBLE,
    DECIMAL,
    DATE_TIME,
    BOOLEAN,
    BLOB,
    ARRAY_STRING,
    ARRAY_INTEGER,
    ARRAY_DOUBLE;

    @Override
    public String word() {
        String word = Word.super.word();
        return Character.toUpperCase(word.charAt(0)) + word.substring(1);
    }
}
