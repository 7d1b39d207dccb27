package io.filebus.format.tree;

import io.filebus.format.Limit;
import io.filebus.format.tree.Cursor.Shape;
import io.filebus.format.tree.Plan.Node;
import io.filebus.layout.Limits;
import java.io.IOException;
import java.nio.CharBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.JsonStringEncoder;

/** Spells a node with all that is under it as JSON text. Children of one name become a list. */
final class JsonText {
    private final Cursor cursor;
    private final Limits limits;
    private final long line;
    private long size;

    private JsonText(Cursor cursor, Limits limits, long line) {
        this.cursor = cursor;
        this.limits = limits;
        this.line = line;
    }

    /** Uses up the node that the cursor stands on, and fills its slot and those under it. */
    static void take(Cursor cursor, Node node, Limits limits) throws IOException {
        node.tookAll = true;
        new JsonText(cursor, limits, node.level.entryLine()).appendAndTake(new StringBuilder(), node);
    }

    static void append(StringBuilder json, Cursor.Scalar scalar, char[] chars, int offset, int length) {
        switch (scalar) {
            case NULL -> json.append("null");
            case TEXT, QUOTED -> quote(json, CharBuffer.wrap(chars, offset, length));
            case NUMBER, BOOLEAN, JSON -> json.append(chars, offset, length);
        }
    }

    private static void quote(StringBuilder json, CharSequence text) {
        JsonStringEncoder.getInstance().quoteAsString(text, json.append('"'));
        json.append('"');
    }

    private void appendAndTake(StringBuilder json, @Nullable Node node) throws IOException {
        int start = json.length();
        Shape shape = cursor.shape();
        append(json, node);
        if (node == null) {
            return;
        }
        node.seen = true;
        if (node.slot != null && shape == Shape.VALUE) {
            node.slot.put(cursor);
        } else if (node.slot != null && node.takesAsJson(shape)) {
            node.slot.putJson(json.substring(start));
        }
    }

    private void append(StringBuilder json, @Nullable Node node) throws IOException {
        count(1);
        switch (cursor.shape()) {
            case VALUE -> {
                char[] chars = cursor.chars();
                count(cursor.length());
                append(json, cursor.scalar(), chars, cursor.offset(), cursor.length());
            }
            case LIST -> {
                json.append('[');
                for (String comma = ""; cursor.nextItem(); comma = ",") {
                    append(json.append(comma), node);
                }
                json.append(']');
            }
            case TUPLE -> {
                json.append('[');
                String comma = "";
                for (String name = cursor.nextChild(); name != null; name = cursor.nextChild()) {
                    appendAndTake(json.append(comma), node == null ? null : node.children.get(name));
                    comma = ",";
                }
                json.append(']');
            }
            case OBJECT, TAGGED -> appendObject(json, node);
        }
    }

    private void appendObject(StringBuilder json, @Nullable Node node) throws IOException {
        boolean ownText = node != null && !node.takesAsJson(cursor.shape()) && cursor.shape() == Shape.TAGGED;
        Map<String, Member> members = new LinkedHashMap<>();
        for (String name = cursor.nextChild(); name != null; name = cursor.nextChild()) {
            Member member = members.computeIfAbsent(name, key -> new Member());
            if (member.count++ == 0) {
                count(name.length() + 3);
            } else {
                member.json.append(',');
            }
            appendAndTake(
                    member.json,
                    ownText && name.equals(Cursor.TEXT) ? node : node == null ? null : node.children.get(name));
        }
        json.append('{');
        String comma = "";
        for (Map.Entry<String, Member> entry : members.entrySet()) {
            Member member = entry.getValue();
            quote(json.append(comma), entry.getKey());
            json.append(member.count > 1 ? ":[" : ":").append(member.json).append(member.count > 1 ? "]" : "");
            comma = ",";
        }
        json.append('}');
    }

    private void count(int characters) {
        size += characters;
        Limit.FIELD_SIZE.check(size, limits, line);
    }

    private static final class Member {
        final StringBuilder json = new StringBuilder();
        int count;
    }
}
