package io.filebus.read;

import io.filebus.layout.Column;
import java.nio.file.Path;
import java.time.Instant;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * Where rows come from: the values of origin columns.
 *
 * @param file the file's name, and after a {@code !} the entry's if it is an archive, or the sheet's if a glob chose it
 */
public record Origins(
        String file,
        @Nullable String path,
        @Nullable String sheet,
        @Nullable Instant loadTime) {
    static Origins of(String file, Path path, @Nullable String sheet, Instant loadTime) {
        return new Origins(file, path.toAbsolutePath().normalize().toString(), sheet, loadTime);
    }

    @Nullable
    Object value(Column.Origin origin, long line) {
        return switch (origin) {
            case FILE -> sheet == null ? file : Strings.CS.removeEnd(file, "!" + sheet);
            case PATH -> path;
            case LINE -> line;
            case SHEET -> sheet;
            case LOAD_TIME -> loadTime;
        };
    }
}
