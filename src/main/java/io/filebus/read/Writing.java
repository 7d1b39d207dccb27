package io.filebus.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.RefusedException;
import io.filebus.format.BlockWriter;
import io.filebus.format.LineWriter;
import io.filebus.format.ValueCheck;
import io.filebus.format.csv.CsvStyle;
import io.filebus.format.fixed.FixedStyle;
import io.filebus.format.json.JsonWriter;
import io.filebus.format.tree.Outline;
import io.filebus.format.xlsx.XlsxWriter;
import io.filebus.format.xml.XmlCheck;
import io.filebus.format.xml.XmlWriter;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Trait;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.commons.io.function.IOFunction;
import org.jspecify.annotations.Nullable;

/** Writes blocks in any format that has rows, and tells beforehand which values it cannot. For one thread. */
public final class Writing {
    private final ValueCheck check;
    private final IOFunction<OutputStream, BlockWriter> opener;

    /**
     * CSV and a workbook have a header and fixed width none, unless the format says otherwise. Columns that cannot be written so are a
     * {@link RefusedException}.
     *
     * @param format with its type
     * @param columns those of the blocks, in their order and with their types; a source is written instead of the name
     */
    public Writing(Format format, List<Column> columns) {
        FormatType type = requireNonNull(format.type());
        if (!type.has(Trait.WRITABLE)) {
            throw new RefusedException("Filebus does not write " + type.word() + ". Use xlsx.");
        }
        if (type.has(Trait.ONE_VALUE)) {
            throw new RefusedException("A " + type.word() + " file holds one value, not rows.");
        }
        if (type.has(Trait.ELEMENTS)) {
            var outline = new Outline(format, columns);
            this.check = new XmlCheck(format, columns, outline);
            this.opener = out -> XmlWriter.open(out, format, columns, outline);
        } else if (type.has(Trait.NODES)) {
            var outline = new Outline(format, columns);
            this.check = (column, vector, row) -> null;
            this.opener = out -> JsonWriter.open(out, format, columns, outline);
        } else if (type.has(Trait.SHEETS)) {
            this.check = (column, vector, row) -> XlsxWriter.misfit(vector, row);
            this.opener = out -> new XlsxWriter(out, format, columns);
        } else {
            boolean delimited = type.has(Trait.DELIMITERS);
            LineWriter.Style style = delimited ? new CsvStyle(format, columns) : new FixedStyle(format, columns);
            Format lines = format.withHeader(requireNonNullElse(format.header(), delimited));
            this.check = LineWriter.check(format, columns, style);
            this.opener = out -> new LineWriter(out, lines, style);
        }
    }

    /** Writes the columns as they are, by the type's defaults. */
    public static Writing of(FormatType type, List<BusColumn> columns) {
        Format format = Format.UNKNOWN.withType(type);
        return new Writing(format, underTheirNames(format, columns));
    }

    /** The columns that write a bus's as they are named, so that a name such as {@code km/h} is not taken for a path. */
    public static List<Column> underTheirNames(Format format, List<BusColumn> columns) {
        return columns.stream()
                .map(column -> Column.of(column.name(), column.type())
                        .withSource(format.has(Trait.NODES) ? Outline.sourceOfName(column.name(), format) : null))
                .toList();
    }

    /** Why a value cannot be written, or null. */
    public @Nullable String misfit(Block block, int column, int row) {
        return check.misfit(column, block.vector(column), row);
    }

    public BlockWriter open(OutputStream out) throws IOException {
        return opener.apply(out);
    }
}
