package io.filebus.web.designer;

import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Trait;
import io.filebus.operator.OutputKeys;
import io.filebus.project.OutputFile;
import io.filebus.project.Transformer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Which keys mean something, given the others. A key that has a value is always shown, so that it can be cleared. */
final class Relevance {
    private Relevance() {}

    static boolean applies(Node node, Key key) {
        if (node.has(key.name())) {
            return true;
        }
        Node parent = node.parent();
        if (parent != null && parent.type() == OutputFile.class) {
            FormatType type = written(parent);
            return node.type() == Format.class
                    ? OutputKeys.ofFormat(key.name(), type)
                    : OutputKeys.ofColumn(key.name(), type);
        }
        if (parent != null && node.type() == Format.class) {
            return ofFormat(key.name(), node.text("type"), parent.type());
        }
        if (parent != null && node.type() == Column.class) {
            return ofColumn(
                    key.name(), node.text("type"), parent.child("format").text("type"));
        }
        return switch (key.id()) {
            case "InputFile.mask",
                    "InputFile.regex",
                    "InputFile.exclude",
                    "InputFile.subfolders",
                    "InputFile.orderBy" -> !is(node.text("recognition"), "template");
            case "InputFile.parallel" -> is(node.child("format").text("type"), "fixed");
            case "InputFile.emission", "InputFile.strict" ->
                !is(node.child("format").text("type"), "binary");
            case "AfterRead.to" -> is(action(node), "move", "rename");
            case "AfterRead.name" -> is(action(node), "move");
            case "AfterRead.failedTo" -> !is(action(node), "none");
            case "AfterRead.holdSeconds" -> is(node.text("action"), "delete");
            case "OutputTable.allowEmpty", "OutputTable.maxShrink" -> is(node.text("mode"), "replace");
            case "Check.column" -> is(node.text("measure"), "sum");
            case "Target.table", "Target.mode" -> node.has("connection");
            case "Target.key" -> is(node.text("mode"), "upsert", "skipDuplicates");
            case "OutputFile.column", "OutputFile.nameColumn" ->
                is(node.child("format").text("type"), "text", "binary");
            default -> true;
        };
    }

    /** The type that an output file states, or else that of its name. */
    private static FormatType written(Node output) {
        String stated = output.child("format").text("type");
        return Stream.of(FormatType.values())
                .filter(type -> type.word().equals(stated))
                .findFirst()
                .orElse(Objects.requireNonNullElse(OutputKeys.typeOf(output.text("fileName")), FormatType.CSV));
    }

    /** The after-read action that holds, also where none is stated. */
    static String action(Node afterRead) {
        if (afterRead.has("action")) {
            return afterRead.text("action");
        }
        Node input = afterRead.parent();
        return afterRead.isEmpty() && input != null && is(input.text("recognition"), "template") ? "none" : "move";
    }

    private static boolean ofFormat(String key, String type, Class<?> owner) {
        boolean readsFiles = owner != Transformer.class;
        boolean csv = type.equals("csv") || (type.isEmpty() && !readsFiles);
        boolean grid = csv || type.equals("fixed") || has(type, Trait.SHEETS);
        return switch (key) {
            case "encoding" -> owner != Transformer.class && (type.isEmpty() || has(type, Trait.ENCODING));
            case "delimiter", "quote", "escape" -> csv;
            case "header" -> grid;
            case "headerRow", "headerRows", "skipRows", "footerRows", "skipPattern", "allRows" -> grid && readsFiles;
            case "table" -> grid && readsFiles && !type.equals("fixed");
            case "decimalSeparator", "thousandsSeparator" -> !has(type, Trait.ONE_VALUE);
            case "nullWords", "trim" -> !has(type, Trait.ONE_VALUE);
            case "sheet" -> has(type, Trait.SHEETS);
            case "spaced", "widthUnit", "lineFeeds", "lineWidth" -> type.equals("fixed");
            case "bufferSize", "recordTypes" -> type.equals("fixed");
            case "lineEnd", "guardFormulas", "detected" -> false;
            case "rowPath" -> has(type, Trait.NODES);
            default -> true;
        };
    }

    private static boolean ofColumn(String key, String type, String format) {
        boolean number = is(type, "Integer", "Decimal", "Double");
        boolean time = is(type, "Date", "Time", "DateTime", "Instant");
        return switch (key) {
            case "start", "width", "align", "pad" -> format.equals("fixed");
            case "recordType" -> format.equals("fixed");
            case "scale", "decimalSeparator", "thousandsSeparator" -> number;
            case "trueWords", "falseWords" -> type.equals("Boolean");
            case "locale" -> time;
            case "firstYear" -> time && !type.equals("Time");
            case "excelDates" -> time;
            case "excelText" -> !type.equals("Blob");
            case "detected" -> number;
            case "zone" -> type.equals("Instant");
            default -> true;
        };
    }

    private static boolean has(String type, Trait trait) {
        return Arrays.stream(FormatType.values()).anyMatch(known -> known.word().equals(type) && known.has(trait));
    }

    private static boolean is(String value, String... any) {
        return List.of(any).contains(value);
    }
}
