package io.filebus.layout;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps that lead from the top of a document to a node. As in a JSON Pointer, {@code ~1} in a name is a slash and
 * {@code ~0} a tilde; {@code ~2} is the empty name, and {@code ~3} a bracket that starts no predicate.
 *
 * @param steps the first of which is the top itself, and has no name
 */
public record NodePath(List<Step> steps) {
    public static final NodePath TOP = new NodePath(List.of(Step.of("")));

    /** After a path, asks for a JSON list also where the node occurs only once. */
    public static final String LIST_MARK = "[]";

    /** What a predicate asks: that the node at these names, or without any the node itself, has the value. */
    public record Condition(List<String> names, String value) {
        @Override
        public String toString() {
            String quote = value.contains("'") && !value.contains("\"") ? "\"" : "'";
            String path = names.isEmpty()
                    ? "."
                    : names.stream().map(name -> PathText.escaped(name, true)).collect(joining("/"));
            return "[" + path + "=" + quote + value.replace(quote, quote + quote) + quote + "]";
        }
    }

    /**
     * A name, and what a node of that name must have to be chosen.
     *
     * @param key in JSON, the text of a step with a predicate, since a key may be spelled just so
     */
    public record Step(
            String name,
            List<Condition> conditions,
            @Nullable String key) {
        public static Step of(String name) {
            return new Step(name, List.of(), null);
        }

        /** Whether the two ask for different values in one place, and so mean different nodes. */
        public boolean excludes(Step other) {
            return !name.equals(other.name)
                    || conditions.stream()
                            .anyMatch(own -> other.conditions.stream()
                                    .anyMatch(theirs -> own.names().equals(theirs.names())
                                            && !own.value().equals(theirs.value())));
        }

        String predicates() {
            return conditions.stream().map(Condition::toString).collect(joining());
        }

        @Override
        public String toString() {
            return PathText.escaped(name, !conditions.isEmpty()) + predicates();
        }
    }

    public static NodePath of(List<String> names) {
        return new NodePath(
                Stream.concat(TOP.steps.stream(), names.stream().map(Step::of)).toList());
    }

    /**
     * Reads a path as a layout spells it. One that does not start with a slash goes on from this path. Brackets that hold
     * no predicate are a part of the name.
     */
    public NodePath resolve(String path, FormatType type) {
        return new PathText(path, type.has(Trait.ELEMENTS)).from(this);
    }

    /** Whether a path ends in the {@link #LIST_MARK}. In JSON that may be the end of a key, unless the path has a predicate. */
    public static boolean asksForList(String path, FormatType type) {
        return new PathText(path, type.has(Trait.ELEMENTS)).asksForList();
    }

    /** The names of the steps under the top. */
    public List<String> names() {
        return steps.stream().skip(1).map(Step::name).toList();
    }

    public boolean hasPredicate() {
        return steps.stream().anyMatch(step -> !step.conditions().isEmpty());
    }

    public NodePath child(String name) {
        return child(Step.of(name));
    }

    public NodePath child(Step step) {
        return new NodePath(Stream.concat(steps.stream(), Stream.of(step)).toList());
    }

    /** The same path, with these conditions on its last step. */
    public NodePath where(List<Condition> conditions) {
        List<Step> changed = new ArrayList<>(steps);
        changed.add(new Step(changed.removeLast().name(), conditions, null));
        return new NodePath(List.copyOf(changed));
    }

    /** Whether a node at this path may be at the other, or above it. */
    public boolean mayLeadTo(NodePath other) {
        boolean leads = steps.size() <= other.steps.size();
        for (int at = 0; leads && at < steps.size(); at++) {
            leads = !steps.get(at).excludes(other.steps.get(at));
        }
        return leads;
    }

    @Override
    public String toString() {
        boolean choosing = hasPredicate();
        String top = steps.getFirst().predicates();
        return Stream.concat(
                        top.isEmpty() ? Stream.empty() : Stream.of(top),
                        steps.stream().skip(1).map(step -> PathText.escaped(step.name(), choosing) + step.predicates()))
                .collect(joining("/", "/", ""));
    }
}
