package io.filebus.layout;

import io.filebus.layout.NodePath.Condition;
import io.filebus.layout.NodePath.Step;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The spelling of a {@link NodePath}. A JSON key may hold anything, such as {@code Weight [kg]}, so there a bracket is
 * faulty only if it plainly was to start a predicate.
 */
final class PathText {
    private static final Pattern CONDITION = Pattern.compile(
            "\\s*+([^\\[\\]='\"<>!()]++)=\\s*+('(?:[^']++|'')*+'|\"(?:[^\"]++|\"\")*+\"|-?\\d++(?:\\.\\d++)?|true|false)"
                    + "\\s*+(\\]|and\\s)");
    private static final Pattern QUOTED_VALUE = Pattern.compile("\\[[^\\[\\]]*=\\s*+['\"]");
    private static final Pattern CLOSED = Pattern.compile("\\[[^\\[\\]='\"]*+=\\s*+('[^']*+'|\"[^\"]*+\")\\s*+\\]");

    private final String text;
    private final boolean ofElements;
    private final List<Step> steps = new ArrayList<>();
    private @Nullable String fault;
    private boolean list;
    private boolean choosing;
    private int at;

    PathText(String text, boolean ofElements) {
        this.text = text;
        this.ofElements = ofElements;
    }

    NodePath from(NodePath start) {
        steps.addAll((text.startsWith("/") ? NodePath.TOP : start).steps());
        for (; at < text.length(); at++) {
            step();
        }
        return new NodePath(List.copyOf(steps));
    }

    boolean asksForList() {
        from(NodePath.TOP);
        return list;
    }

    /** What is wrong with the path, or null. */
    @Nullable
    String fault() {
        from(NodePath.TOP);
        return fault;
    }

    /** Reads up to the next slash that is in no predicate. */
    private void step() {
        int start = at;
        int slash = text.indexOf('/', start);
        int end = slash < 0 ? text.length() : slash;
        int bracket = text.indexOf('[', start, end);
        String name = text.substring(start, bracket < 0 ? end : bracket);
        at = start + name.length();
        List<Condition> conditions = bracket < 0 || (name.isEmpty() && start > 1) ? null : predicates();
        if (conditions != null && (name.isEmpty() || name.equals("."))) {
            Step last = steps.removeLast();
            conditions.addAll(0, last.conditions());
            steps.add(new Step(last.name(), List.copyOf(conditions), null));
        } else if (conditions != null) {
            String key = ofElements || conditions.isEmpty() ? null : unescaped(text.substring(start, at));
            steps.add(new Step(name(name), List.copyOf(conditions), key));
        } else {
            judge(name, bracket);
            at = end;
            if (end > start && !text.substring(start, end).equals(".")) {
                steps.add(Step.of(name(text.substring(start, end))));
            }
        }
    }

    /** The conditions in the brackets that end a step, or null if they hold something else. */
    private @Nullable List<Condition> predicates() {
        List<Condition> conditions = new ArrayList<>();
        Matcher condition = CONDITION.matcher(text);
        boolean marked = false;
        while (at < text.length() && text.charAt(at) != '/') {
            if (text.startsWith(NodePath.LIST_MARK, at) && (ofElements || !conditions.isEmpty() || choosing)) {
                at += NodePath.LIST_MARK.length();
                marked = true;
                continue;
            }
            if (text.charAt(at++) != '[') {
                return null;
            }
            do {
                if (!condition.region(at, text.length()).lookingAt()
                        || condition.group(1).isBlank()) {
                    return null;
                }
                conditions.add(new Condition(names(condition.group(1)), value(condition.group(2))));
                at = condition.end();
            } while (!condition.group(3).equals("]"));
        }
        choosing |= !conditions.isEmpty();
        list = marked && at == text.length();
        return conditions;
    }

    /** Notes a fault unless the bracket may be a part of a key, or of a heading that stands for an element's name. */
    private void judge(String name, int bracket) {
        if (fault != null) {
            return;
        }
        if (bracket < 0) {
            if (ofElements && name.contains("]") && !name.contains(" ")) {
                fault = "has a ] without a [";
            }
            return;
        }
        String rest = text.substring(bracket);
        boolean meant = ofElements
                ? !name.contains(" ") || rest.contains("=")
                : (rest.startsWith("[@") || QUOTED_VALUE.matcher(rest).lookingAt())
                        && !CLOSED.matcher(rest).lookingAt();
        if (meant) {
            String what = !rest.contains("]") ? "a [ that is never closed" : "the faulty predicate " + rest;
            fault = "has " + what + "; expected a path, = and a value in quotes, as in "
                    + (ofElements ? "field[@name='id']" : "tags[key='id']/value. For a [ in a key, write ~3");
        }
    }

    private List<String> names(String path) {
        return Arrays.stream(path.split("/"))
                .map(String::strip)
                .filter(name -> !name.isEmpty() && !name.equals("."))
                .map(this::name)
                .toList();
    }

    private static String value(String written) {
        String quote = written.substring(0, 1);
        return quote.equals("'") || quote.equals("\"")
                ? written.substring(1, written.length() - 1).replace(quote + quote, quote)
                : written;
    }

    private String name(String written) {
        return ofElements
                ? XmlNames.legal(unescaped(written.replaceFirst("^(@?)[^:\\s]*:(?=\\S)", "$1")))
                : unescaped(written);
    }

    private static String unescaped(String name) {
        return name.replace("~2", "").replace("~1", "/").replace("~3", "[").replace("~0", "~");
    }

    /** A bracket is escaped only where it could be misread, so that {@code Weight [kg]} stays as it is. */
    static String escaped(String name, boolean amongPredicates) {
        String plain = name.isEmpty() ? "~2" : name.replace("~", "~0").replace("/", "~1");
        if (plain.equals(".")) {
            return ".~2";
        }
        if (!plain.contains("[")) {
            return plain;
        }
        var read = new PathText(plain, false);
        return amongPredicates || read.from(NodePath.TOP).hasPredicate() || read.fault != null
                ? plain.replace("[", "~3")
                : plain;
    }
}
