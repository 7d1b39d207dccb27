package io.filebus.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Values;
import io.filebus.bus.Vector;
import io.filebus.format.BlockWriter;
import io.filebus.format.LineWriter;
import io.filebus.format.csv.CsvStyle;
import io.filebus.format.fixed.FixedStyle;
import io.filebus.format.json.JsonWriter;
import io.filebus.format.tree.Outline;
import io.filebus.format.xlsx.XlsxWriter;
import io.filebus.format.xml.XmlWriter;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Trait;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.CharsetEncoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes blocks in any format that has rows, and tells beforehand which values it cannot. For one thread. */
public final class Writing {
    private final FormatType type;
    private final Format format;
    private final List<Column> columns;
    private final @Nullable Outline outline;
    private final LineWriter.@Nullable Style style;
    private final CharsetEncoder encoder;

    /**
     * CSV and a workbook have a header and fixed width none, unless the format says otherwise. Columns that cannot be written so are a
     * {@link RefusedException}.
     *
     * @param format with its type
     * @param columns those of the blocks, in their order and with their types; a source is written instead of the name
     */
    public Writing(Format format, List<Column> columns) {
        this.type = requireNonNull(format.type());
        this.format = format.withHeader(
                requireNonNullElse(format.header(), type.has(Trait.DELIMITERS) || type.has(Trait.SHEETS)));
        this.columns = columns;
        this.outline = type.has(Trait.NODES) ? new Outline(format, columns) : null;
        this.style = switch (type) {
            case CSV -> new CsvStyle(format, columns);
            case FIXED -> new FixedStyle(format, columns);
            case XLSX, JSON, JSONL, XML -> null;
            case HTML, SPREADSHEETML ->
                throw new RefusedException("Filebus does not write " + type.word() + ". Use xlsx.");
            case TEXT, BINARY -> throw new RefusedException("A " + type.word() + " file holds one value, not rows.");
        };
        this.encoder = format.charset().newEncoder();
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
        Vector vector = block.vector(column);
        String text = !vector.isNull(row) && vector.type() == ColumnType.STRING ? (String) vector.object(row) : "";
        if (style != null) {
            return encoder.canEncode(text)
                    ? style.misfit(column, vector, row)
                    : "it has a character that " + encoder.charset().name() + " lacks";
        }
        if (type == FormatType.XLSX
                && !vector.isNull(row)
                && (!vector.isPacked(row) || vector.type() == ColumnType.DECIMAL)) {
            return XlsxWriter.misfit(Values.text(requireNonNull(vector.get(row))));
        }
        String misfit = type.has(Trait.ELEMENTS) ? XmlWriter.misfit(text) : null;
        return misfit == null && outline != null ? outline.misfit(block, column, row) : misfit;
    }

    public BlockWriter open(OutputStream out) throws IOException {
        return switch (type) {
            case CSV, FIXED, HTML, SPREADSHEETML, TEXT, BINARY -> new LineWriter(out, format, requireNonNull(style));
            case XLSX -> new XlsxWriter(out, format, columns);
            case JSON, JSONL -> JsonWriter.open(out, format, columns);
            case XML -> XmlWriter.open(out, format, columns);
        };
    }
}
