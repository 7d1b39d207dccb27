package io.filebus.web.designer;

import static io.filebus.project.Documents.JSON;

import io.filebus.layout.Format;
import io.filebus.project.InvalidException;
import io.filebus.project.Schedule;
import io.filebus.project.Trigger;
import jakarta.faces.model.SelectItem;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One input of a form, bound to a key of a node. */
public final class Field {
    private static final Set<String> LONG = Set.of("InputSql.sql", "InputFile.templateText", "Project.description");
    private static final Set<String> CODE = Set.of("Computed.expression", "Filter.condition", "Case.condition");
    private static final Set<String> MARKS =
            Set.of("delimiter", "quote", "escape", "thousandsSeparator", "pad", "lineEnd");

    /** Words for the characters that cannot be seen in an input. */
    private static final Map<String, String> UNSEEN =
            Map.of("none", "", "tab", "\t", "space", " ", "LF", "\n", "CRLF", "\r\n");

    /** Stands for an empty list, where leaving the key out would mean all. */
    static final String NOTHING = "(none)";

    private static final DateTimeFormatter FIRING = DateTimeFormatter.ofPattern("EEE d MMM HH:mm:ss", Locale.ENGLISH);

    private final Editor editor;
    private final Node node;
    private final Key key;
    private final @Nullable String entry;
    private final Wording wording;
    private final List<SelectItem> options;

    Field(Editor editor, Node node, Key key) {
        this(editor, node, key, null);
    }

    /** @param entry for a map, which of its values */
    Field(Editor editor, Node node, Key key, @Nullable String entry) {
        this.editor = editor;
        this.node = node;
        this.key = key;
        this.entry = entry;
        Node owner = node.parent();
        Wording own = owner == null ? Wording.of(key.id()) : Wording.within(owner.type(), key.id());
        this.wording = entry == null ? own : new Wording(own.label() + " " + entry, own.usual(), own.help());
        this.options = entry == null ? choices() : List.of();
    }

    /** The id of the input that shows it. */
    public String kind() {
        if (!options.isEmpty()) {
            return key.shape() == Key.Shape.VALUES ? "many" : "choice";
        }
        return key.shape() == Key.Shape.VALUES || LONG.contains(key.id()) ? "lines" : "text";
    }

    public String styleClass() {
        return LONG.contains(key.id()) || CODE.contains(key.id())
                ? "wide " + key.name()
                : kind().equals("many") ? "wide" : "";
    }

    /** Whether an edit can change which fields there are, or what others hold. */
    public boolean reshapes() {
        return kind().equals("choice")
                || node.type() == Format.class
                || key.id().equals("InputFile.folder")
                || key.name().equals("templateFile");
    }

    public String label() {
        return wording.label();
    }

    public String help() {
        return wording.help();
    }

    public boolean required() {
        return key.required() && !node.isOptional();
    }

    public String path() {
        return node.path(key.name()) + (entry == null ? "" : "." + entry);
    }

    public String usual() {
        return editor.usual(node, key).orElse(wording.usual());
    }

    public List<SelectItem> options() {
        return options;
    }

    public List<String> suggestions() {
        return Wording.suggestions(key.name());
    }

    public String getValue() {
        if (entry != null) {
            return Node.text(entries().getOrDefault(entry, JsonValue.NULL));
        }
        if (key.shape() == Key.Shape.VALUES) {
            return String.join("\n", getValues());
        }
        return node.has(key.name()) ? visible(node.text(key.name())) : "";
    }

    public void setValue(@Nullable String typed) {
        String text = Objects.toString(typed, "").replace("\r\n", "\n");
        if (entry != null) {
            var map = JSON.createObjectBuilder(entries());
            JsonObject changed = (text.isEmpty() ? map.remove(entry) : map.add(entry, text)).build();
            store(changed.isEmpty() ? JsonValue.NULL : changed);
        } else if (key.shape() == Key.Shape.VALUES) {
            setValues(text.lines().filter(line -> !line.isBlank()).toList());
        } else {
            store(
                    text.isEmpty()
                            ? JsonValue.NULL
                            : key.parse(MARKS.contains(key.name()) ? UNSEEN.getOrDefault(text, text) : text));
        }
    }

    public List<String> getValues() {
        if (!(node.value(key.name()) instanceof JsonArray array)) {
            return List.of();
        }
        return array.isEmpty()
                ? List.of(NOTHING)
                : array.stream().map(Node::text).toList();
    }

    public void setValues(List<String> texts) {
        var array = JSON.createArrayBuilder();
        texts.stream().filter(text -> !text.equals(NOTHING)).map(key::parse).forEach(array::add);
        store(texts.isEmpty() ? JsonValue.NULL : array.build());
    }

    /** The first problem of this field, or empty. */
    public String error() {
        String path = path();
        return editor.firstProblem(field -> field.equals(path) || field.startsWith(path + "["));
    }

    /** Whether it is a cron expression. */
    public boolean schedules() {
        return key.name().equals("expression")
                && node.keys().stream().anyMatch(other -> other.name().equals("zone"));
    }

    /** For a cron expression, when it fires next. */
    public String note() {
        try {
            var schedule =
                    new Schedule(new Trigger.Cron(getValue(), node.has("zone") ? node.text("zone") : null, null));
            return schedule.next(Instant.now(), 3).stream()
                    .map(FIRING::format)
                    .collect(Collectors.joining("\n", "Next, in " + schedule.zone() + ":\n", ""));
        } catch (InvalidException e) {
            return "";
        }
    }

    private void store(JsonValue value) {
        if (value.equals(node.value(key.name()))) {
            return;
        }
        String before = node.text(key.name());
        node.set(key.name(), value);
        editor.edited(node, key, before);
        if (reshapes()) {
            editor.reshape();
        }
    }

    private JsonObject entries() {
        return node.value(key.name()) instanceof JsonObject map ? map : JsonValue.EMPTY_JSON_OBJECT;
    }

    private String visible(String text) {
        return UNSEEN.entrySet().stream()
                .filter(unseen ->
                        MARKS.contains(key.name()) && unseen.getValue().equals(text))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(text);
    }

    /** The value in place is always among them, so that showing a form never changes it. */
    private List<SelectItem> choices() {
        List<String> words = key.isFlag() ? List.of("true", "false") : editor.choices(node, key);
        words = words.isEmpty() ? key.words() : words;
        if (words.isEmpty()) {
            return List.of();
        }
        boolean many = key.shape() == Key.Shape.VALUES;
        List<SelectItem> items = new ArrayList<>();
        if (!many && (!key.required() || !node.has(key.name()) || node.isOptional())) {
            items.add(new SelectItem("", usual().isEmpty() ? "" : "(" + labelOf(usual()) + ")"));
        }
        Stream.concat(words.stream(), many ? getValues().stream() : Stream.of(getValue()))
                .filter(word -> !word.isEmpty())
                .distinct()
                .forEach(word -> items.add(new SelectItem(word, labelOf(word))));
        return items;
    }

    private String labelOf(String word) {
        return key.isFlag() && word.matches("true|false")
                ? (word.equals("true") ? "yes" : "no")
                : Wording.option(key, word);
    }
}
