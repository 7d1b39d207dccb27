package io.filebus.project;

/** What is wrong with one field, such as {@code operators[0].format.delimiter}. The whole document is the field "". */
public record Problem(String field, String message) {
    @Override
    public String toString() {
        return field.isEmpty() ? message : field + ": " + message;
    }
}
