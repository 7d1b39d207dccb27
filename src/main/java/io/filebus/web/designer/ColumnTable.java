package io.filebus.web.designer;

import io.filebus.bus.ColumnType;
import io.filebus.layout.Column;
import io.filebus.project.Documents;
import io.filebus.project.OutputFile;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The columns of a layout as a table, with a form for the rest of one column's keys. */
public final class ColumnTable {
    private final LayoutEditor editor;
    private final Node owner;
    private final ColumnEdits edits = new ColumnEdits();
    private final Set<Node> added = new HashSet<>();
    private @Nullable Node open;
    private @Nullable List<String> keys;
    private @Nullable List<Row> rows;
    private @Nullable Form details;

    /** A column, with a field for each key that the table shows. */
    public record Row(Node node, int number, Map<String, Field> fields) {}

    ColumnTable(LayoutEditor editor, Node owner) {
        this.editor = editor;
        this.owner = owner;
    }

    private boolean fixed() {
        return owner.child("format").text("type").equals("fixed")
                || nodes().stream().anyMatch(column -> column.has("width"));
    }

    public List<Row> rows() {
        if (rows == null) {
            rows = IntStream.range(0, nodes().size()).mapToObj(this::row).toList();
        }
        return rows;
    }

    private Row row(int at) {
        Node column = nodes().get(at);
        return new Row(
                column,
                at + 1,
                keys().stream()
                        .collect(Collectors.toMap(key -> key, key -> new Field(editor, column, column.key(key)))));
    }

    public boolean shows(String key) {
        return keys().contains(key);
    }

    public String label(String key) {
        return Wording.of("Column." + key).label();
    }

    private List<String> keys() {
        if (keys == null) {
            keys = fixed()
                    ? List.of("name", "type", "start", "width", "pattern", "description")
                    : List.of("name", "type", "source", "pattern", "description");
        }
        return keys;
    }

    /** The first problem of any of a column's keys, with the key's label. */
    public String error(Row row) {
        String path = row.node().path() + ".";
        return editor.problems().stream()
                .filter(problem -> problem.field().startsWith(path))
                .map(problem -> label(problem.field().substring(path.length())) + ": " + problem.message())
                .findFirst()
                .orElse("");
    }

    /** The problem of the columns as a whole, or empty. */
    public String problem() {
        return editor.firstProblem(owner.path("columns")::equals);
    }

    /** Null unless a column is open. */
    public @Nullable Form details() {
        if (details == null && open != null && nodes().contains(open)) {
            details = new Form(editor).except("More about " + open.text("name"), open, keys());
        }
        return details;
    }

    public void toggleDetails(Row row) {
        open = open == row.node() ? null : row.node();
        editor.reshape();
    }

    public void add() {
        Node column = owner.add("columns", "");
        added.add(column);
        column.setText("name", "column" + nodes().size());
        column.setText("type", owner.type() == OutputFile.class ? "" : ColumnType.STRING.word());
        editor.changed();
    }

    public void remove(Row row) {
        edits.remove(row.node().json());
        nodes().remove(row.node());
        editor.changed();
    }

    /** The sample's columns that are not among the layout's. */
    public List<Column> leftOut() {
        return edits.leftOut().stream()
                .map(column -> Documents.read(column, Column.class))
                .toList();
    }

    public void restore(Column column) {
        append(List.of(column));
        editor.changed();
    }

    public void restoreAll() {
        append(leftOut());
        editor.changed();
    }

    private void append(List<Column> found) {
        List<JsonObject> columns = new ArrayList<>(current());
        columns.addAll(json(found));
        json(found).forEach(edits::restore);
        replace(columns);
    }

    public void moveUp(Row row) {
        int at = nodes().indexOf(row.node());
        Collections.swap(nodes(), at, Math.max(0, at - 1));
        editor.changed();
    }

    List<Column> columns() {
        return nodes().stream()
                .map(column -> column.read(Column.class, new ArrayList<>()))
                .toList();
    }

    void know(List<Column> found) {
        edits.know(current(), json(found));
    }

    void adopt(List<Column> found) {
        edits.adopt(current(), json(found));
    }

    void merge(List<Column> found) {
        if (found.stream().anyMatch(column -> column.start() != null)
                && !owner.child("format").has("recordTypes")) {
            stateStarts();
        }
        replace(edits.merge(current(), json(found)));
    }

    /** A field is known by its start, which a layout may leave to follow from the widths before it. */
    private void stateStarts() {
        long next = 1;
        for (Node node : nodes()) {
            Column column = node.read(Column.class, new ArrayList<>());
            if (column.width() != null) {
                next = column.start() == null ? next : column.start();
                node.setText("start", Long.toString(next));
                next += column.width();
            }
        }
    }

    /** Takes a node's column away, or adds it as it was found. */
    void toggle(Branch branch, List<Column> found) {
        List<JsonObject> columns = new ArrayList<>(current());
        int at = columns().stream().map(Branch::pathOf).toList().indexOf(branch.path());
        if (at >= 0) {
            edits.remove(columns.remove(at));
            replace(columns);
            return;
        }
        Column column = found.stream()
                .filter(each -> Branch.pathOf(each).equals(branch.path()))
                .findFirst()
                .orElse(Column.of(branch.name().replace("@", ""), ColumnType.STRING)
                        .withSource(branch.path()));
        append(List.of(column));
    }

    /** A renamed column is still read from where it was, and a retyped one loses the spelling of its old type. */
    void edited(Node column, Key key, String before) {
        boolean bound = owner.type() != OutputFile.class && !column.has("origin") && !column.has("width");
        if (key.name().equals("name") && bound && !column.has("source") && !added.contains(column)) {
            column.setText("source", before);
        } else if (key.name().equals("type") && !(isNumber(before) && isNumber(column.text("type")))) {
            ColumnEdits.SPELLING.forEach(spelling -> column.set(spelling, JsonValue.NULL));
        } else if (key.name().equals("type")) {
            column.set("detected", JsonValue.NULL);
        } else if (key.name().equals("origin") && column.has("origin")) {
            column.setText("type", "");
            column.setText("source", "");
        }
    }

    void forgetForms() {
        keys = null;
        rows = null;
        details = null;
    }

    private static boolean isNumber(String type) {
        return type.matches("Integer|Decimal|Double");
    }

    private List<Node> nodes() {
        return owner.list("columns");
    }

    private List<JsonObject> current() {
        return nodes().stream().map(Node::json).toList();
    }

    private void replace(List<JsonObject> columns) {
        owner.set("columns", Documents.JSON.createArrayBuilder(columns).build());
    }

    private static List<JsonObject> json(List<Column> columns) {
        return columns.stream()
                .map(column -> Documents.tree(column).asJsonObject())
                .toList();
    }
}
