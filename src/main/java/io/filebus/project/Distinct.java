package io.filebus.project;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Passes on the first row for each key in a load.
 *
 * @param key by default all columns that go on
 * @param columns the columns that go on; by default all
 * @param memoryBytes how much memory the keys may take before they spill to disk
 */
public record Distinct(
        String name,
        String from,
        @Nullable List<String> key,
        @Nullable List<String> columns,
        @Nullable Long memoryBytes)
        implements Operator.Step {

    private static final long MEMORY_BYTES = 32 << 20;

    public long memoryAllowed() {
        return memoryBytes == null ? MEMORY_BYTES : memoryBytes;
    }
}
