package io.filebus.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.filebus.bus.ColumnType;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Trait;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The keys of a layout that change what an {@code outputFile} writes. */
public final class OutputKeys {
    private OutputKeys() {}

    /** The type that a file's name gives, or null. */
    public static @Nullable FormatType typeOf(String fileName) {
        return switch (fileName.substring(fileName.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
            case "csv", "tsv" -> FormatType.CSV;
            case "xlsx" -> FormatType.XLSX;
            case "json" -> FormatType.JSON;
            case "jsonl", "ndjson" -> FormatType.JSONL;
            case "xml" -> FormatType.XML;
            default -> null;
        };
    }

    public static boolean ofFormat(String key, FormatType type) {
        return switch (key) {
            case "type" -> true;
            case "encoding" -> type.has(Trait.ENCODING) && !type.has(Trait.NODES);
            case "delimiter", "quote", "escape", "guardFormulas" -> type.has(Trait.DELIMITERS);
            case "widthUnit", "lineFeeds", "lineWidth" -> type.has(Trait.WIDTHS);
            case "header" -> type.has(Trait.GRID);
            case "lineEnd", "nullWords" -> isTextTable(type);
            case "decimalSeparator", "thousandsSeparator" -> spellsNumbers(type);
            case "sheet" -> type.has(Trait.SHEETS);
            case "rowPath" -> type.has(Trait.NODES);
            default -> false;
        };
    }

    /** XML and JSON are always in UTF-8, which a format may state. */
    static boolean ofFormat(String key, Format format) {
        boolean isUtf8 = format.has(Trait.NODES) && format.charset().equals(UTF_8);
        return ofFormat(key, requireNonNull(format.type())) || (isUtf8 && key.equals("encoding"));
    }

    public static boolean ofColumn(String key, FormatType type) {
        return switch (key) {
            case "name", "type", "source", "description", "pattern", "locale", "zone", "trueWords", "falseWords" ->
                true;
            case "start", "width", "align", "pad" -> type.has(Trait.WIDTHS);
            case "nullWords" -> isTextTable(type);
            case "decimalSeparator", "thousandsSeparator", "scale" -> spellsNumbers(type);
            default -> false;
        };
    }

    /** Also asks that the key applies to the column's type, if that is known. */
    static boolean ofColumn(String key, FormatType type, Column column) {
        ColumnType values = column.type();
        return ofColumn(key, type)
                && (values == null
                        || switch (key) {
                            case "decimalSeparator", "thousandsSeparator" -> values.isNumber();
                            case "trueWords", "falseWords" -> values == ColumnType.BOOLEAN;
                            case "locale" -> values.isTime() && column.pattern() != null;
                            case "zone" -> column.pattern() != null;
                            default -> true;
                        });
    }

    private static boolean isTextTable(FormatType type) {
        return type.has(Trait.GRID) && type.has(Trait.LINES);
    }

    private static boolean spellsNumbers(FormatType type) {
        return isTextTable(type) || type.has(Trait.NODES);
    }
}
