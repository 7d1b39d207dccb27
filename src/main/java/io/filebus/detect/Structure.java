package io.filebus.detect;

import io.filebus.format.Source;
import io.filebus.format.tree.Cursor;
import io.filebus.layout.Format;
import io.filebus.layout.NodePath;
import io.filebus.layout.NodePath.Condition;
import io.filebus.layout.NodePath.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A node of an XML or JSON file, standing for all that have its path. The top node is the structure of the file. */
public final class Structure {
    private static final long SAMPLE_NODES = 2_000_000;
    private static final int EXAMPLE_LENGTH = 60;
    private static final Pattern WORD_BREAK = Pattern.compile("[^\\p{L}]+|(?<=\\p{Ll})(?=\\p{Lu})");

    /** Words that end the names of rows, whatever the document is about. ISO 20022 shortens "entry". */
    private static final Set<String> ROW_WORDS = Set.of("line", "item", "entry", "ntry", "row", "record", "position");

    private final @Nullable Structure parent;
    private final String name;
    private final Map<String, Structure> children = new LinkedHashMap<>();
    private final List<Condition> conditions;
    private Map<Condition, Structure> kinds = Map.of();
    private @Nullable String key;
    private @Nullable String example;
    private long count;
    private long values;
    private long size;
    private long lastParent;
    private boolean repeats;
    private boolean isTuple;
    private boolean overflows;
    private boolean isPartial;

    Structure(@Nullable Structure parent, String name, List<Condition> conditions) {
        this.conditions = conditions;
        this.parent = parent;
        this.name = name;
    }

    /** The structure of the file's start. The format must have its type and encoding. */
    public static Structure ofSample(Source source, Format format) throws IOException {
        return StructureScan.of(source, format, SAMPLE_NODES);
    }

    static Structure ofWhole(Source source, Format format) throws IOException {
        return StructureScan.of(source, format, Long.MAX_VALUE);
    }

    /** On the top node, whether the file goes on beyond the sample. */
    public boolean isPartial() {
        return isPartial;
    }

    /** The element's or key's name; {@code @} and the name for an attribute; "" for the top. */
    public String name() {
        return name;
    }

    /** The path, whose text is what {@code rowPath} and a column's {@code source} take. */
    public NodePath path() {
        List<Step> steps = new ArrayList<>();
        for (Structure node = this; node != null; node = node.parent) {
            steps.add(new Step(node.name, node.conditions, null));
        }
        return new NodePath(List.copyOf(steps.reversed()));
    }

    /** In a list whose items are fields that name themselves, a node for those of each name. Otherwise none. */
    public List<Structure> kinds() {
        return List.copyOf(kinds.values());
    }

    /** For one of the {@link #kinds}, the name that its items give themselves. */
    String kindName() {
        return conditions.getFirst().value();
    }

    /** In the order of their first appearance. */
    public List<Structure> children() {
        return List.copyOf(children.values());
    }

    /** How often the node occurred, counting each item of a list. */
    public long count() {
        return count;
    }

    /** Whether the node is a list, or occurs more than once in one parent. */
    public boolean repeats() {
        return repeats;
    }

    /** The start of the node's first value, or null if it never has one of its own. */
    public @Nullable String example() {
        return example;
    }

    @Nullable
    Structure parent() {
        return parent;
    }

    @Nullable
    Structure find(NodePath path) {
        Structure node = this;
        for (String step : path.names()) {
            node = node == null ? null : node.children.get(step);
        }
        return node;
    }

    /** The children that are not attributes. */
    List<Structure> elements() {
        return children.values().stream()
                .filter(child -> !child.name.startsWith("@"))
                .toList();
    }

    /** This node and all under it. */
    Stream<Structure> all() {
        List<Structure> all = new ArrayList<>(List.of(this));
        for (int next = 0; next < all.size(); next++) {
            all.addAll(all.get(next).children.values());
        }
        return all.stream();
    }

    /** The number of values in and under the node, over all its occurrences. */
    long values() {
        return values;
    }

    /** Roughly the characters of those values as JSON text. */
    long size() {
        return size;
    }

    boolean isTuple() {
        return isTuple;
    }

    /** Whether the node has more kinds of children than were kept, as where keys are ids. */
    boolean overflows() {
        return overflows;
    }

    /** The child whose value names each item, if the node is a list of {@link NamedValues}. */
    @Nullable
    String key() {
        return key;
    }

    /** The last word of the node's name, in the singular. */
    String word() {
        String word = lastWord();
        return word.endsWith("ies")
                ? word.substring(0, word.length() - 3) + "y"
                : word.endsWith("s") ? word.substring(0, word.length() - 1) : word;
    }

    String lastWord() {
        String[] words = WORD_BREAK.split(name, -1);
        return words[words.length - 1].toLowerCase(Locale.ROOT);
    }

    boolean isRowWord() {
        return ROW_WORDS.contains(word());
    }

    @Nullable
    Structure child(String childName) {
        return children.get(childName);
    }

    Structure addChild(String childName) {
        var child = new Structure(this, childName, List.of());
        children.put(childName, child);
        return child;
    }

    /** Notes that the node is in its parent's latest occurrence. */
    void arrive() {
        long occurrence = parent == null ? 0 : parent.count;
        repeats |= lastParent == occurrence;
        lastParent = occurrence;
    }

    void occur(boolean asTuple) {
        count++;
        isTuple |= asTuple;
    }

    void markList() {
        repeats = true;
    }

    void markOverflow() {
        overflows = true;
    }

    void addValue(Cursor cursor) throws IOException {
        char[] chars = cursor.chars();
        values++;
        size += cursor.length();
        if (example == null && cursor.scalar() != Cursor.Scalar.NULL) {
            example = new String(chars, cursor.offset(), Math.min(cursor.length(), EXAMPLE_LENGTH));
        }
    }

    /** With null, the items are not told apart. */
    void nameItemsBy(@Nullable String childName) {
        key = childName;
        kinds = childName == null ? Map.of() : new LinkedHashMap<>();
    }

    /** The items of that name, of which one more has arrived; null if there are too many names. */
    @Nullable
    Structure kind(Condition itemName) {
        Structure kind = kinds.computeIfAbsent(itemName, unused -> new Structure(parent, name, List.of(itemName)));
        kind.arrive();
        return kinds.size() > NamedValues.MOST_NAMES ? null : kind;
    }

    /** For the top node, at the end of the scan. */
    void finish(boolean partial) {
        isPartial = partial;
        repeats |= count > 1;
        sum();
    }

    private void sum() {
        children.values().removeIf(Structure::isSchema);
        size += count * (name.length() + 4);
        for (Structure child : children.values()) {
            child.sum();
            values += child.values;
            size += child.size;
        }
        if (key != null && !NamedValues.areProved(this, key, kinds())) {
            nameItemsBy(null);
        }
    }

    /** Whether it is the schema that .NET or ADO writes beside the rows. It describes the data and is none. */
    private boolean isSchema() {
        Structure part = children.getOrDefault("element", children.get("ElementType"));
        return name.equalsIgnoreCase("schema")
                && part != null
                && part.children.containsKey("@name")
                && parent != null
                && parent.parent != null;
    }
}
