package io.filebus.operator;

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

    private static boolean isTextTable(FormatType type) {
        return type.has(Trait.GRID) && type.has(Trait.LINES);
    }

    private static boolean spellsNumbers(FormatType type) {
        return isTextTable(type) || type.has(Trait.NODES);
    }
}
