package io.filebus.web.designer;

import static io.filebus.project.Documents.JSON;

import io.filebus.detect.Names;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Remembers, key by key, what a person has made of generated columns, so that generating again loses none of it. */
final class ColumnEdits {
    /** What goes with a type, and would be wrong under another. */
    static final List<String> SPELLING = List.of(
            "detected",
            "pattern",
            "scale",
            "decimalSeparator",
            "locale",
            "zone",
            "firstYear",
            "excelDates",
            "trueWords",
            "falseWords");

    private final Map<String, JsonObject> shown = new HashMap<>();
    private final Map<String, Map<String, JsonValue>> edits = new HashMap<>();
    private final Set<String> everFound = new HashSet<>();
    private final Set<String> removed = new HashSet<>();
    private List<JsonObject> latest = List.of();

    /**
     * Takes note of a file's columns, so that they are not mistaken for a person's own. Those of the first file that a
     * saved layout lacks were removed from it, for all that can be told.
     */
    void know(List<JsonObject> current, List<JsonObject> found) {
        Set<String> own = current.stream().map(ColumnEdits::identity).collect(Collectors.toSet());
        if (everFound.isEmpty() && found.stream().map(ColumnEdits::identity).anyMatch(own::contains)) {
            found.stream()
                    .filter(column -> !own.contains(identity(column)) && !column.containsKey("start"))
                    .forEach(this::remove);
        }
        found.forEach(column -> everFound.add(identity(column)));
        latest = found;
    }

    /** The same, where the columns in place were generated from these. */
    void adopt(List<JsonObject> current, List<JsonObject> found) {
        know(current, found);
        found.forEach(column -> shown.put(identity(column), column));
    }

    /** The removed ones among the columns that were last found. */
    List<JsonObject> leftOut() {
        return latest.stream()
                .filter(column -> removed.contains(identity(column)))
                .toList();
    }

    void remove(JsonObject column) {
        removed.add(identity(column));
    }

    void restore(JsonObject column) {
        removed.remove(identity(column));
    }

    /** The found columns with their edits, less those removed, and then those that a person added. */
    List<JsonObject> merge(List<JsonObject> current, List<JsonObject> found) {
        current.forEach(this::note);
        know(current, found);
        List<JsonObject> merged = found.stream()
                .filter(column -> !removed.contains(identity(column)))
                .map(this::edited)
                .collect(Collectors.toCollection(ArrayList::new));
        keepOrder(current, merged);
        current.stream()
                .filter(column -> !everFound.contains(identity(column)) && !column.containsKey("width"))
                .forEach(merged::add);
        shown.clear();
        merged.forEach(column -> shown.put(identity(column), column));
        return merged;
    }

    private void note(JsonObject column) {
        String identity = identity(column);
        JsonObject before = shown.getOrDefault(identity, JsonValue.EMPTY_JSON_OBJECT);
        Map<String, JsonValue> own = edits.computeIfAbsent(identity, unused -> new HashMap<>());
        Stream.concat(column.keySet().stream(), before.keySet().stream())
                .filter(key -> !Objects.equals(column.get(key), before.get(key)))
                .filter(key -> !key.equals("start") && !key.equals("width"))
                .forEach(key -> own.put(key, column.getOrDefault(key, JsonValue.NULL)));
        removed.remove(identity);
    }

    private JsonObject edited(JsonObject found) {
        Map<String, JsonValue> own = edits.getOrDefault(identity(found), Map.of());
        Map<String, JsonValue> column = new LinkedHashMap<>(found);
        if (own.containsKey("type") && !own.get("type").equals(found.get("type"))) {
            SPELLING.forEach(column::remove);
        }
        column.putAll(own);
        column.values().removeIf(JsonValue.NULL::equals);
        return JSON.createObjectBuilder(column).build();
    }

    /** A person's own order wins over the file's, and new columns then go last. */
    private static void keepOrder(List<JsonObject> current, List<JsonObject> merged) {
        List<String> fresh = merged.stream().map(ColumnEdits::identity).toList();
        List<String> own = current.stream()
                .map(ColumnEdits::identity)
                .filter(fresh::contains)
                .toList();
        if (!own.equals(fresh.stream().filter(own::contains).toList())) {
            merged.sort(Comparator.comparingInt(
                    column -> own.contains(identity(column)) ? own.indexOf(identity(column)) : own.size()));
        }
    }

    private static String identity(JsonObject column) {
        if (column.containsKey("origin")) {
            return "origin " + column.getString("origin");
        }
        String heading = column.getString("source", column.getString("name"));
        return column.containsKey("start")
                ? "at " + column.get("start") + " of " + column.get("recordType")
                : "from " + (heading.startsWith("/") ? heading : Names.key(heading));
    }
}
