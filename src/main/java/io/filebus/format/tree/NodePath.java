package io.filebus.format.tree;

import io.filebus.layout.FormatType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The names that lead from the top of a document to a node. As in a JSON Pointer, {@code ~1} in a name is a slash and
 * {@code ~0} a tilde; {@code ~2} is the empty name.
 */
public record NodePath(List<String> names) {
    public static final NodePath TOP = new NodePath(List.of());

    /** After an XML path, asks for a JSON list also where the element occurs only once. */
    public static final String LIST_MARK = "[]";

    /** Reads a path as a layout spells it. One that does not start with a slash goes on from this path. */
    public NodePath resolve(String path, FormatType type) {
        Stream<String> steps = Arrays.stream(path.split("/"))
                .filter(step -> !step.isEmpty() && !step.equals("."))
                .map(step -> type == FormatType.XML ? local(step) : step)
                .map(step -> step.replace("~2", "").replace("~1", "/").replace("~0", "~"));
        return new NodePath(Stream.concat(path.startsWith("/") ? Stream.empty() : names.stream(), steps)
                .toList());
    }

    private static String local(String step) {
        return step.replace(LIST_MARK, "").replaceFirst("[^@:]*:", "");
    }

    public NodePath child(String name) {
        return new NodePath(Stream.concat(names.stream(), Stream.of(name)).toList());
    }

    @Override
    public String toString() {
        return names.stream()
                .map(name -> name.isEmpty() ? "~2" : name.replace("~", "~0").replace("/", "~1"))
                .collect(Collectors.joining("/", "/", ""));
    }
}
