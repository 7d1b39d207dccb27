package io.filebus.format;

import io.filebus.bus.Vector;
import org.jspecify.annotations.Nullable;

/** Tells before writing which values a format cannot hold. */
public interface ValueCheck {
    /** Why a value cannot be written, or null. */
    @Nullable
    String misfit(int column, Vector vector, int row);
}
