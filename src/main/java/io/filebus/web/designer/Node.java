package io.filebus.web.designer;

import static io.filebus.project.Documents.JSON;

import io.filebus.project.Documents;
import io.filebus.project.Problem;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A settings record while it is edited: mutable, in the record's shape, and free to be incomplete. */
public final class Node {
    private final @Nullable Node parent;
    private final String place;
    private final Class<?> declared;
    private final Class<?> type;
    private final String alias;
    private final Map<String, JsonValue> values = new HashMap<>();
    private final Map<String, Node> children = new HashMap<>();
    private final Map<String, List<Node>> lists = new HashMap<>();

    private Node(@Nullable Node parent, String place, Class<?> declared, JsonObject json) {
        Map<String, Class<?>> members = Key.members(declared);
        this.parent = parent;
        this.place = place;
        this.declared = declared;
        this.alias = members.isEmpty()
                ? ""
                : json.getString("type", members.keySet().iterator().next());
        this.type = members.getOrDefault(alias, declared);
        keys().forEach(key -> load(key, json.getOrDefault(key.name(), JsonValue.NULL)));
    }

    public static Node of(Record settings) {
        return new Node(null, "", settings.getClass(), Documents.tree(settings).asJsonObject());
    }

    public Class<?> type() {
        return type;
    }

    /** The {@code type} word of an operator or a trigger; else empty. */
    public String alias() {
        return alias;
    }

    @Nullable
    Node parent() {
        return parent;
    }

    List<Key> keys() {
        return Key.allOf(type);
    }

    Key key(String name) {
        return keys().stream()
                .filter(key -> key.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** Whether the record is left out when all its keys are. */
    boolean isOptional() {
        return parent != null
                && parent.children.containsKey(place)
                && !parent.key(place).required();
    }

    /** The node's field, as problems name it. */
    String path() {
        if (parent == null) {
            return "";
        }
        List<Node> siblings = parent.lists.get(place);
        return parent.path(place) + (siblings == null ? "" : "[" + siblings.indexOf(this) + "]");
    }

    String path(String key) {
        return parent == null ? key : path() + "." + key;
    }

    public Node child(String key) {
        return Objects.requireNonNull(children.get(key));
    }

    /** The list itself, to be changed at will. */
    List<Node> list(String key) {
        return Objects.requireNonNull(lists.get(key));
    }

    /** Adds an item to a list, of a family's type if one is named, with a first value for each required choice. */
    Node add(String key, String member) {
        var item = new Node(
                this,
                key,
                key(key).type(),
                JSON.createObjectBuilder().add("type", member).build());
        item.values.remove("type");
        item.keys().stream()
                .filter(each -> each.required() && each.type().isEnum())
                .forEach(each -> item.values.put(each.name(), each.filler()));
        list(key).add(item);
        return item;
    }

    JsonValue value(String key) {
        return values.getOrDefault(key, JsonValue.NULL);
    }

    boolean has(String key) {
        return values.containsKey(key) || !lists.getOrDefault(key, List.of()).isEmpty();
    }

    /** Empty if the key is left out. */
    public String text(String key) {
        return text(value(key));
    }

    static String text(JsonValue value) {
        return value instanceof JsonString text
                ? text.getString()
                : value.equals(JsonValue.NULL) ? "" : value.toString();
    }

    /** Empty text leaves the key out. */
    public void setText(String key, String text) {
        set(key, text.isEmpty() ? JsonValue.NULL : key(key).parse(text));
    }

    /** Replaces a value, a nested record or a list of them. */
    void set(String key, JsonValue value) {
        load(key(key), value);
    }

    private void load(Key key, JsonValue value) {
        switch (key.shape()) {
            case RECORD ->
                children.put(
                        key.name(),
                        new Node(
                                this,
                                key.name(),
                                key.type(),
                                value instanceof JsonObject given ? given : JsonValue.EMPTY_JSON_OBJECT));
            case RECORDS -> {
                List<Node> items = new ArrayList<>();
                if (value instanceof JsonArray array) {
                    array.forEach(item -> items.add(new Node(this, key.name(), key.type(), item.asJsonObject())));
                }
                lists.put(key.name(), items);
            }
            default -> values.compute(key.name(), (name, old) -> value.equals(JsonValue.NULL) ? null : value);
        }
    }

    /** Changes every text in and under the node. */
    void rewrite(UnaryOperator<String> change) {
        values.replaceAll((key, value) ->
                value instanceof JsonString text ? JSON.createValue(change.apply(text.getString())) : value);
        nodes().forEach(node -> node.rewrite(change));
    }

    /** The records directly under this one. */
    Stream<Node> nodes() {
        return Stream.concat(children.values().stream(), lists.values().stream().flatMap(List::stream));
    }

    /** The record, with a stand-in and a problem for each value that is missing or of the wrong type. */
    public <T> T read(Class<T> record, List<Problem> problems) {
        return Documents.read(json(problems), record);
    }

    JsonObject json() {
        return json(new ArrayList<>());
    }

    private JsonObject json(List<Problem> problems) {
        var json = JSON.createObjectBuilder();
        if (declared != type) {
            json.add("type", alias);
        }
        for (Key key : keys()) {
            JsonValue value = json(key, problems);
            if (key.required() && value.equals(JsonValue.NULL)) {
                problems.add(new Problem(
                        path(key.name()), key.shape() == Key.Shape.RECORDS ? "needs at least one" : "is required"));
                value = key.filler();
            }
            if (!value.equals(JsonValue.NULL)) {
                json.add(key.name(), value);
            }
        }
        return json.build();
    }

    private JsonValue json(Key key, List<Problem> problems) {
        String name = key.name();
        if (key.shape() == Key.Shape.RECORD) {
            return !key.required() && child(name).isEmpty()
                    ? JsonValue.NULL
                    : child(name).json(problems);
        }
        if (key.shape() == Key.Shape.RECORDS) {
            var items = JSON.createArrayBuilder();
            list(name).forEach(item -> items.add(item.json(problems)));
            return has(name) ? items.build() : JsonValue.NULL;
        }
        if (key.shape() == Key.Shape.VALUE && has(name) && !key.accepts(value(name))) {
            problems.add(new Problem(path(name), key.expected()));
            return JsonValue.NULL;
        }
        return value(name);
    }

    boolean isEmpty() {
        return keys().stream().noneMatch(key -> has(key.name()))
                && children.values().stream().allMatch(Node::isEmpty);
    }
}
