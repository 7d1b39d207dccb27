package io.filebus.project;

import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import java.util.List;

/** What is wrong with one field, such as {@code operators[0].format.delimiter}. The whole document is the field "". */
public record Problem(String field, String message) {
    /** What is wrong with a layout. */
    public static List<Problem> of(Layout layout) {
        return Layouts.problems(layout).stream()
                .map(problem -> new Problem(problem.field(), problem.message()))
                .toList();
    }

    @Override
    public String toString() {
        return field.isEmpty() ? message : field + ": " + message;
    }
}
