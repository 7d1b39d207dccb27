package io.filebus.web.designer;

import jakarta.json.JsonObject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A form made from the keys of settings records, as flat groups of fields. Its shape is fixed once it is built. */
public final class Form {
    /** Fields under a heading, with buttons. Any of these may be empty. */
    public record Group(
            String heading, String help, List<Field> fields, List<Action> actions, Supplier<String> problem) {
        public String error() {
            return problem.get();
        }
    }

    /** A button. */
    public record Action(String label, String icon, Runnable deed) {
        public void run() {
            deed.run();
        }
    }

    private final Editor editor;
    private final List<Group> groups = new ArrayList<>();

    public Form(Editor editor) {
        this.editor = editor;
    }

    public List<Group> groups() {
        return groups;
    }

    /** Adds these keys of a node. */
    public Form only(String heading, Node node, String... keys) {
        return add(heading, "", node, Stream.of(keys).map(node::key).toList(), List.of());
    }

    /** Adds all keys of a node but these. */
    public Form except(String heading, Node node, Collection<String> keys) {
        return add(
                heading,
                "",
                node,
                node.keys().stream().filter(key -> !keys.contains(key.name())).toList(),
                List.of());
    }

    private Form add(String heading, String help, Node node, List<Key> keys, List<Action> actions) {
        List<Field> fields = new ArrayList<>();
        for (Key key : keys) {
            if ((key.shape() == Key.Shape.VALUE || key.shape() == Key.Shape.VALUES) && Relevance.applies(node, key)) {
                fields.add(new Field(editor, node, key));
            } else if (key.shape() == Key.Shape.MAP) {
                Set<String> given = node.value(key.name()) instanceof JsonObject map ? map.keySet() : Set.of();
                Stream.concat(editor.choices(node, key).stream(), given.stream())
                        .distinct()
                        .forEach(entry -> fields.add(new Field(editor, node, key, entry)));
            }
        }
        if (!fields.isEmpty() || !actions.isEmpty()) {
            groups.add(new Group(heading, help, fields, actions, problem(node.path())));
        }
        keys.stream().filter(key -> Relevance.applies(node, key)).forEach(key -> addNested(node, key));
        return this;
    }

    private void addNested(Node node, Key key) {
        Wording wording = Wording.of(key.id());
        switch (key.shape()) {
            case RECORD ->
                add(
                        wording.label(),
                        wording.help(),
                        node.child(key.name()),
                        node.child(key.name()).keys(),
                        List.of());
            case RECORDS -> addList(node, key, wording);
            default -> {}
        }
    }

    private void addList(Node node, Key key, Wording wording) {
        List<Node> items = node.list(key.name());
        Set<String> members = Key.members(key.type()).keySet();
        String noun = Wording.item(key.type()).toLowerCase(Locale.ROOT);
        List<Action> adders = (members.isEmpty() ? Set.of("") : members)
                .stream()
                        .map(member -> change(
                                node,
                                key,
                                "Add " + (member + " " + noun).strip(),
                                "pi-plus",
                                () -> node.add(key.name(), member)))
                        .toList();
        groups.add(new Group(wording.label(), wording.help(), List.of(), adders, problem(node.path(key.name()))));
        for (int index = 0; index < items.size(); index++) {
            int at = index;
            Node item = items.get(at);
            List<Action> actions = new ArrayList<>();
            if (at > 0) {
                actions.add(change(node, key, "Move up", "pi-arrow-up", () -> Collections.swap(items, at, at - 1)));
            }
            actions.add(change(node, key, "Remove", "pi-trash", () -> items.remove(item)));
            String heading = StringUtils.capitalize((item.alias() + " " + noun).strip()) + " " + (at + 1);
            add(
                    heading,
                    item.alias().isEmpty()
                            ? ""
                            : Wording.of(noun + "." + item.alias()).help(),
                    item,
                    item.keys(),
                    actions);
        }
    }

    private Action change(Node node, Key key, String label, String icon, Runnable deed) {
        return new Action(label, icon, () -> {
            deed.run();
            editor.edited(node, key, "");
            editor.reshape();
        });
    }

    /** The problems of an operator as a whole are shown above its form. */
    private Supplier<String> problem(String path) {
        return () -> editor.firstProblem(field -> field.equals(path) && !path.matches("|operators\\[\\d+]"));
    }
}
