package io.filebus.project;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Passes on the first row for each key in a load.
 *
 * @param key by default all columns that go on
 * @param columns the columns that go on; by default all
 */
public record Distinct(
        String name,
        String from,
        @Nullable List<String> key,
        @Nullable List<String> columns) implements Operator.Step {}
