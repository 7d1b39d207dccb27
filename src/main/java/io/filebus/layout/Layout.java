package io.filebus.layout;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How to read a file. What is left out is detected. */
public record Layout(@Nullable Format format, @Nullable List<Column> columns) {
    /** Leaves everything to detection. */
    public static final Layout UNKNOWN = new Layout(null, null);
}
