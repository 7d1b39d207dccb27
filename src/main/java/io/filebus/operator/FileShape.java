package io.filebus.operator;

import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Trait;
import io.filebus.project.InvalidException;
import io.filebus.project.OutputFile;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** How an {@code outputFile} turns rows into files: which values it cannot write, and the files that the rest make. */
sealed interface FileShape extends OutputCheck permits FileOfRows, FilePerRow {
    /** Writes one file's bytes. */
    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** Hears of each file: the variables that its rows give for its name, and its content. */
    interface Visitor {
        void file(Map<String, Object> variables, Content content) throws IOException;
    }

    /** The same blocks always give the same files, in the same order. */
    void files(Iterable<Block> blocks, Visitor visitor) throws IOException;

    /** Throws an {@link InvalidException} if the settings do not go with the columns. */
    static FileShape of(OutputFile output, List<BusColumn> columns) {
        Format format = format(output);
        return format.has(Trait.ONE_VALUE)
                ? new FilePerRow(output, format, columns)
                : new FileOfRows(output, format, columns);
    }

    /** The format with its type, which the name's extension may give. */
    static Format format(OutputFile output) {
        Format given = requireNonNullElse(output.format(), Format.UNKNOWN);
        if (given.type() != null) {
            return given;
        }
        FormatType type = OutputKeys.typeOf(output.fileName());
        if (type == null) {
            throw new InvalidException("format.type", "is required, since the name's extension does not tell it");
        }
        boolean tabbed = output.fileName().toLowerCase(Locale.ROOT).endsWith(".tsv") && given.delimiter() == null;
        return given.withType(type).withDelimiter(tabbed ? "\t" : given.delimiter());
    }
}
