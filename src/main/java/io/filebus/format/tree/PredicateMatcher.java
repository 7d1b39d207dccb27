package io.filebus.format.tree;

import io.filebus.format.tree.Cursor.Shape;
import io.filebus.format.tree.Plan.Node;
import io.filebus.layout.NodePath.Condition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The predicates on the nodes of one name in one parent. One walk over such a node decides them all. */
final class PredicateMatcher {
    private static final int SHOWN_LENGTH = 100;

    /** A predicate, and what follows if it holds. */
    final class Case {
        private final int conditions;
        private long round;
        private int met;

        /** Where the node's values go, if it is off the row path. */
        @Nullable
        Node node;

        /** On the row path, where it is noted that the predicate holds. */
        Level.@Nullable Slot flag;

        private Case(int conditions) {
            this.conditions = conditions;
        }

        /** For the node that was matched last. */
        boolean holds() {
            return round == rounds && met == conditions;
        }

        private void meet() {
            met = round == rounds ? met + 1 : 1;
            round = rounds;
            if (met == conditions) {
                holding.add(this);
            }
        }
    }

    /** A node that some predicate asks about, or that leads to one. */
    private static final class Probe {
        final Map<String, Probe> children = new HashMap<>();
        final Map<String, Test> tests = new HashMap<>();
        String value = "";
        long round;
    }

    /** The predicates that ask for one value in one place. */
    private static final class Test {
        final List<Case> cases = new ArrayList<>();
        long round;
    }

    /** Nodes that take all of that name, whatever the predicates say. */
    final List<Node> wholes = new ArrayList<>();

    /** What a node must meet to be on the row path. */
    @Nullable
    Case filter;

    private final Probe top = new Probe();
    private final Map<List<String>, Probe> asked = new LinkedHashMap<>();
    private final Map<String, List<Case>> byKey = new HashMap<>();
    private final List<Case> holding = new ArrayList<>();
    private long rounds;

    /** The key, if there is one, is that of a JSON node which is taken without a test. */
    Case add(List<Condition> conditions, @Nullable String key) {
        var added = new Case(Set.copyOf(conditions).size());
        conditions.stream().distinct().forEach(condition -> {
            Probe probe = top;
            for (String name : condition.names()) {
                probe = probe.children.computeIfAbsent(name, unused -> new Probe());
            }
            asked.put(condition.names(), probe);
            probe.tests
                    .computeIfAbsent(condition.value(), unused -> new Test())
                    .cases
                    .add(added);
        });
        if (key != null) {
            byKey.computeIfAbsent(key, unused -> new ArrayList<>()).add(added);
        }
        return added;
    }

    /** Whether a node's name is the very text of a predicate. */
    boolean isKey(String name) {
        return !byKey.isEmpty() && byKey.containsKey(name);
    }

    /** Uses up a node, and gives the cases that hold for it until the next call. */
    List<Case> match(String name, Cursor cursor) throws IOException {
        rounds++;
        holding.clear();
        if (isKey(name)) {
            for (Case named : byKey.getOrDefault(name, List.of())) {
                while (!named.holds()) {
                    named.meet();
                }
            }
            cursor.skip();
        } else {
            walk(top, cursor);
        }
        return holding;
    }

    /** The predicate that would take the node that was matched last. It is empty if the node has nothing that is asked. */
    List<Condition> found() {
        List<Condition> found = new ArrayList<>(1);
        asked.forEach((names, probe) -> {
            if (probe.round == rounds && probe.value.length() <= SHOWN_LENGTH) {
                found.add(new Condition(names, probe.value));
            }
        });
        return found;
    }

    private void walk(Probe probe, Cursor cursor) throws IOException {
        Shape shape = cursor.shape();
        if (shape == Shape.VALUE) {
            test(probe, cursor);
        } else if (shape == Shape.LIST) {
            while (cursor.nextItem()) {
                walk(probe, cursor);
            }
        } else {
            for (String name = cursor.nextChild(); name != null; name = cursor.nextChild()) {
                Probe child = probe.children.getOrDefault(name, name.equals(Cursor.TEXT) ? probe : null);
                if (child == null) {
                    cursor.skip();
                } else {
                    walk(child, cursor);
                }
            }
        }
    }

    private void test(Probe probe, Cursor cursor) throws IOException {
        if (probe.tests.isEmpty()) {
            return;
        }
        probe.value = new String(cursor.chars(), cursor.offset(), cursor.length());
        probe.round = rounds;
        Test test = probe.tests.get(probe.value);
        if (test != null && test.round != rounds) {
            test.round = rounds;
            test.cases.forEach(Case::meet);
        }
    }
}
