package io.filebus.format.json;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Vector;
import io.filebus.format.BlockWriter;
import io.filebus.format.Printing;
import io.filebus.format.ValueText;
import io.filebus.format.tree.Outline;
import io.filebus.format.tree.Outline.Node;
import io.filebus.format.tree.TreeWriter;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Trait;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.SerializableString;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.io.SerializedString;
import tools.jackson.core.json.JsonFactory;

/**
 * Writes JSON in UTF-8, with keys in column order, and each top object on a line of its own. Every value fits: numbers
 * keep their digits, and one that JSON cannot spell, such as NaN or an amount with its currency, is a string.
 */
public final class JsonWriter implements TreeWriter.Markup {
    private static final JsonFactory FACTORY =
            JsonFactory.builder().rootValueSeparator("").build();

    private static final Frame LINES = new Frame("", "", "\n", "", "");
    private static final Frame ARRAY = new Frame("[\n", ",\n", "", "\n]\n", "[]\n");

    private final JsonGenerator json;
    private final Outline outline;
    private final Frame frame;
    private final boolean byLine;

    /** For each column its spelling, or null if that is JSON's own. */
    private final @Nullable Printing[] printings;

    /** For each level, the members that stand before the next level and after it. */
    private final Member[][] before;

    private final Member[][] after;
    private final ValueText text = new ValueText();
    private boolean started;

    /** What stands around the top objects. */
    private record Frame(String beforeFirst, String beforeOthers, String afterEach, String end, String empty) {}

    /** A key and its value. The nodes that predicates choose under one key are the items of a list. */
    private static final class Member {
        final Node node;
        final SerializableString name;
        final Member[] members;
        final boolean startsList;
        final boolean endsList;

        Member(List<Node> siblings, int at) {
            this.node = siblings.get(at);
            this.name = new SerializedString(node.name());
            this.members = of(node.children());
            this.startsList = at == 0 || !siblings.get(at - 1).name().equals(node.name());
            this.endsList =
                    at == siblings.size() - 1 || !siblings.get(at + 1).name().equals(node.name());
        }

        static Member[] of(List<Node> nodes) {
            return IntStream.range(0, nodes.size())
                    .mapToObj(at -> new Member(nodes, at))
                    .toArray(Member[]::new);
        }
    }

    private JsonWriter(OutputStream out, Format format, List<Column> columns, Outline outline) {
        this.json = FACTORY.createGenerator(ObjectWriteContext.empty(), out);
        this.outline = outline;
        this.byLine = format.has(Trait.LINES);
        this.frame = byLine || !outline.repeats(0) ? LINES : ARRAY;
        this.printings = new Printing[columns.size()];
        for (int column = 0; column < printings.length; column++) {
            var printing = new Printing(format, columns.get(column));
            printings[column] = printing.isPlain() ? null : printing;
        }
        List<Node> levels = outline.levels();
        this.before = new Member[levels.size()][];
        this.after = new Member[levels.size()][];
        for (int level = 0; level < levels.size(); level++) {
            List<Node> children = levels.get(level).children();
            int next = level + 1 < levels.size() ? children.indexOf(levels.get(level + 1)) : children.size();
            before[level] = Member.of(children.subList(0, next));
            after[level] = Member.of(children.subList(Math.min(next + 1, children.size()), children.size()));
        }
    }

    /** JSON or JSON Lines, as the format says. Each block is flushed to the stream. */
    public static BlockWriter open(OutputStream out, Format format, List<Column> columns, Outline outline) {
        return new TreeWriter(outline, columns, new JsonWriter(out, format, columns, outline));
    }

    @Override
    public boolean hasManyTops() {
        return byLine;
    }

    @Override
    public void open(Node step, Vector[] vectors, int row) throws IOException {
        int level = step.level();
        try {
            if (level == 0) {
                json.writeRaw(started ? frame.beforeOthers() : frame.beforeFirst());
                started = true;
            }
            if (isValue(step)) {
                writeValue(step, vectors, row);
                return;
            }
            json.writeStartObject();
            write(before[level], vectors, row);
            if (level + 1 < before.length) {
                json.writeName(outline.levels().get(level + 1).name());
                if (outline.repeats(level + 1)) {
                    json.writeStartArray();
                }
            }
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }

    @Override
    public void close(Node step, Vector[] vectors, int row) throws IOException {
        int level = step.level();
        try {
            if (level + 1 < before.length && outline.repeats(level + 1)) {
                json.writeEndArray();
            }
            if (!isValue(step)) {
                write(after[level], vectors, row);
                json.writeEndObject();
            }
            if (level == 0) {
                json.writeRaw(frame.afterEach());
            }
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }

    private static boolean isValue(Node node) {
        return node.column() >= 0 || node.constant() != null;
    }

    private void write(Member[] members, Vector[] vectors, int row) {
        for (Member member : members) {
            boolean listed = member.node.hasPredicate();
            if (member.startsList) {
                json.writeName(member.name);
                if (listed) {
                    json.writeStartArray();
                }
            }
            if (isValue(member.node)) {
                writeValue(member.node, vectors, row);
            } else if (!listed || member.node.hasValues(vectors, row)) {
                json.writeStartObject();
                write(member.members, vectors, row);
                json.writeEndObject();
            }
            if (listed && member.endsList) {
                json.writeEndArray();
            }
        }
    }

    private void writeValue(Node node, Vector[] vectors, int row) {
        int column = node.column();
        Printing printing = column < 0 ? null : printings[column];
        if (column < 0) {
            json.writeString(node.constant());
        } else if (printing == null || vectors[column].isNull(row)) {
            write(vectors[column], row);
        } else {
            json.writeString(printing.text(vectors[column], row));
        }
    }

    @Override
    public void flush() throws IOException {
        try {
            json.flush();
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }

    private void write(Vector vector, int row) {
        ColumnType type = vector.isNull(row) ? null : vector.type();
        switch (type) {
            case null -> json.writeNull();
            case STRING -> json.writeString((String) vector.object(row));
            case INTEGER -> json.writeNumber(vector.bits(row));
            case BOOLEAN -> json.writeBoolean(vector.bits(row) != 0);
            case DOUBLE -> json.writeNumber(Double.longBitsToDouble(vector.bits(row)));
            case DECIMAL -> {
                int length = text.spell(vector, row);
                json.writeNumber(text.chars(), 0, length);
            }
            case BLOB -> json.writeBinary((byte[]) vector.object(row));
            case DATE, TIME, DATE_TIME, INSTANT -> {
                int length = text.spell(vector, row);
                json.writeString(text.chars(), 0, length);
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (json) {
            json.writeRaw(started ? frame.end() : frame.empty());
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }
}
