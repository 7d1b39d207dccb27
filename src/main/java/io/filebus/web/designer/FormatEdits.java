package io.filebus.web.designer;

import io.filebus.layout.Format;
import io.filebus.project.Documents;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Remembers which keys of a format a person has set or cleared, so that detection fills in only the others. */
final class FormatEdits {
    private static final String DETECTED = "detected";
    private static final List<String> FIRST = List.of("type", "sheet", "rowPath");
    private static final List<String> SELDOM = List.of(
            "escape",
            "thousandsSeparator",
            "nullWords",
            "trim",
            "spaced",
            "lineWidth",
            "bufferSize",
            "recordTypes",
            "limits",
            "lineEnd",
            "guardFormulas");

    private final Node format;
    private final Set<String> stated;

    FormatEdits(Node format) {
        this.format = format;
        this.stated = new HashSet<>(format.json().keySet());
        keepOnly(format.read(Format.class, new ArrayList<>()).stated());
    }

    void set(String key, String text) {
        format.setText(key, text);
        state(key);
    }

    /** Takes note of an edit, and drops the settings that it makes meaningless. */
    void edited(String key) {
        state(key);
        if (key.equals("type")) {
            stated.retainAll(Set.of("type", "encoding"));
            names().filter(other -> !other.matches("type|encoding"))
                    .forEach(other -> format.set(other, JsonValue.NULL));
        } else if (key.equals("header") && format.text("header").equals("false")) {
            format.setText("headerRow", "");
            format.setText("headerRows", "");
        }
    }

    private void state(String key) {
        stated.add(key);
        if (format.child(DETECTED).has(key)) {
            format.child(DETECTED).set(key, JsonValue.NULL);
        }
    }

    /** From now on, only the keys of this format count as a person's. */
    void keepOnly(Format given) {
        stated.retainAll(Documents.tree(given).asJsonObject().keySet());
    }

    boolean hasDetectedType() {
        return !stated.contains("type") && format.has("type");
    }

    Format stated() {
        Map<String, JsonValue> given = new HashMap<>(format.json());
        given.keySet().retainAll(stated);
        return Documents.read(Documents.JSON.createObjectBuilder(given).build(), Format.class);
    }

    void fill(Format found) {
        JsonObject json = Documents.tree(found).asJsonObject();
        Stream.concat(names(), Stream.of(DETECTED))
                .filter(key -> !stated.contains(key))
                .forEach(key -> format.set(key, json.getOrDefault(key, JsonValue.NULL)));
    }

    /** In the order of the form. */
    Stream<String> names() {
        return Stream.concat(FIRST.stream(), format.keys().stream().map(Key::name))
                .filter(key -> !key.equals(DETECTED))
                .distinct();
    }

    /** Whether a key is shown before more settings are asked for. */
    boolean isProminent(String key) {
        return !SELDOM.contains(key)
                || (stated.contains(key) && format.has(key))
                || (key.equals("lineWidth") && format.text("lineFeeds").equals("false"));
    }
}
