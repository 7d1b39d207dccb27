package io.filebus.cli;

import io.filebus.layout.Column;
import io.filebus.layout.Emission;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.project.Documents;
import io.filebus.project.InvalidException;
import io.filebus.project.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What {@code detect} prints and {@code read --layout} takes. Only the format and the columns bear on a reading. */
public record LayoutFile(
        @Nullable String file,
        @Nullable Format format,
        @Nullable List<Column> columns,
        @Nullable Emission emission,
        @Nullable List<String> notes) {

    /** Throws an {@link InvalidException} that names each key at fault. */
    static Layout read(Path file) throws IOException {
        LayoutFile document = Documents.read(Files.readString(file), LayoutFile.class);
        var layout = new Layout(document.format(), document.columns());
        InvalidException.throwIfAny(Problem.of(layout));
        return layout;
    }
}
