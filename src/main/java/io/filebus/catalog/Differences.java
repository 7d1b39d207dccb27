package io.filebus.catalog;

import io.filebus.catalog.Review.Difference;
import io.filebus.project.Documents;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How two objects differ, setting by setting. */
final class Differences {
    private Differences() {}

    static List<Difference> between(JsonObject current, JsonObject generated) {
        Map<String, String> before = settings(current);
        Map<String, String> after = settings(generated);
        return Stream.concat(after.keySet().stream(), before.keySet().stream())
                .distinct()
                .filter(field -> !Objects.equals(before.get(field), after.get(field)))
                .map(field -> new Difference(field, before.get(field), after.get(field)))
                .toList();
    }

    private static Map<String, String> settings(JsonObject object) {
        Map<String, String> settings = new LinkedHashMap<>();
        object.forEach((key, value) -> add(key, value, settings));
        return settings;
    }

    /** Columns are told apart by name, so that a new one does not make all after it differ. */
    private static void add(String field, JsonValue value, Map<String, String> settings) {
        switch (value) {
            case JsonObject object -> object.forEach((key, member) -> add(field + "." + key, member, settings));
            case JsonArray array
            when array.stream().allMatch(Differences::isNamed) && !array.isEmpty() -> {
                List<JsonObject> items = array.getValuesAs(JsonObject.class);
                settings.put(
                        field,
                        items.stream().map(item -> item.getString("name")).collect(Collectors.joining(", ")));
                for (JsonObject item : items) {
                    JsonObject rest = Documents.JSON
                            .createObjectBuilder(item)
                            .remove("name")
                            .build();
                    add(field + "[" + item.getString("name") + "]", rest, settings);
                }
            }
            case JsonString text when !text.getString().isBlank() -> settings.put(field, text.getString());
            default -> settings.put(field, value.toString());
        }
    }

    private static boolean isNamed(JsonValue value) {
        return value instanceof JsonObject object && object.containsKey("name");
    }
}
