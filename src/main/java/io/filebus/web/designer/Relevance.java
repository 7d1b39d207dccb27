package io.filebus.web.designer;

import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Trait;
import io.filebus.project.OutputFile;
import io.filebus.project.Transformer;
import java.util.Arrays;
import java.util.List;

/** Which keys mean something, given the others. A key that has a value is always shown, so that it can be cleared. */
final class Relevance {
    private Relevance() {}

    static boolean applies(Node node, Key key) {
        if (node.has(key.name())) {
            return true;
        }
        Node parent = node.parent();
        if (parent != null && node.type() == Format.class) {
            return ofFormat(key.name(), node.text("type"), parent.type());
        }
        if (parent != null && node.type() == Column.class) {
            return ofColumn(
                    key.name(), node.text("type"), parent.child("format").text("type"), parent.type());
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

    /** The after-read action that holds, also where none is stated. */
    static String action(Node afterRead) {
        if (afterRead.has("action")) {
            return afterRead.text("action");
        }
        Node input = afterRead.parent();
        return afterRead.isEmpty() && input != null && is(input.text("recognition"), "template") ? "none" : "move";
    }

    private static boolean ofFormat(String key, String type, Class<?> owner) {
        boolean writes = owner == OutputFile.class;
        boolean readsFiles = !writes && owner != Transformer.class;
        boolean csv = type.equals("csv") || (type.isEmpty() && !readsFiles);
        boolean grid = csv || type.equals("fixed") || has(type, Trait.SHEETS);
        return switch (key) {
            case "encoding" -> owner != Transformer.class && (type.isEmpty() || has(type, Trait.ENCODING));
            case "delimiter", "quote", "escape" -> csv;
            case "header" -> grid;
            case "headerRow", "headerRows", "skipRows", "footerRows", "skipPattern", "allRows" -> grid && readsFiles;
            case "table" -> grid && readsFiles && !type.equals("fixed");
            case "decimalSeparator", "thousandsSeparator" -> !has(type, Trait.ONE_VALUE);
            case "nullWords", "trim" -> !writes && !has(type, Trait.ONE_VALUE);
            case "sheet" -> has(type, Trait.SHEETS);
            case "spaced", "widthUnit", "lineFeeds", "lineWidth" -> type.equals("fixed");
            case "bufferSize", "recordTypes" -> type.equals("fixed") && !writes;
            case "lineEnd" -> writes && (csv || type.equals("fixed"));
            case "guardFormulas" -> writes && csv;
            case "rowPath" -> has(type, Trait.NODES);
            case "limits" -> !writes;
            default -> true;
        };
    }

    private static boolean ofColumn(String key, String type, String format, Class<?> owner) {
        boolean reads = owner != OutputFile.class;
        boolean number = is(type, "Integer", "Decimal", "Double");
        boolean time = is(type, "Date", "Time", "DateTime", "Instant");
        return switch (key) {
            case "start", "width", "align", "pad" -> format.equals("fixed");
            case "recordType" -> format.equals("fixed") && reads;
            case "scale", "decimalSeparator", "thousandsSeparator" -> number || !reads;
            case "trueWords", "falseWords" -> type.equals("Boolean") || !reads;
            case "locale" -> time || !reads;
            case "firstYear" -> time && reads && !type.equals("Time");
            case "excelDates" -> time && reads;
            case "excelText" -> reads && !type.equals("Blob");
            case "detected" -> number && reads;
            case "zone" -> type.equals("Instant") || !reads;
            case "required", "origin", "nullWords", "trim", "min", "max", "regex", "allowed", "unique" -> reads;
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
