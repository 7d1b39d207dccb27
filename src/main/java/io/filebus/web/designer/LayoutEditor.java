package io.filebus.web.designer;

import io.filebus.catalog.Finding;
import io.filebus.catalog.Sample;
import io.filebus.catalog.Samples;
import io.filebus.format.whole.WholeReader;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import io.filebus.project.Documents;
import io.filebus.project.InputFile;
import io.filebus.project.Problem;
import io.filebus.read.Readings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.jspecify.annotations.Nullable;

/** Edits the {@code format} and {@code columns} of a node against a sample. The designer and the catalog share it. */
public final class LayoutEditor implements Editor {
    private final Editor page;
    private final Node owner;
    private final Inspection inspection;
    private final FormatEdits edits;
    private final ColumnTable table;

    /** A layout that was saved is only looked at again; one that detection has filled in follows each edit. */
    private boolean follows;

    private boolean more;
    private @Nullable Form form;

    public LayoutEditor(Editor page, Node owner, Samples samples) {
        this.page = page;
        this.owner = owner;
        this.inspection = new Inspection(samples);
        this.edits = new FormatEdits(format());
        this.table = new ColumnTable(this, owner);
    }

    /** Looks at a sample, and changes nothing. */
    void look(@Nullable Sample sample) {
        inspection.use(sample, null);
        inspect(ownFormat()).ifPresent(found -> table.know(found.detection().columns()));
    }

    /** Starts from a finding that the node already reflects. */
    public void adopt(Sample sample, Finding found, Format given) {
        inspection.use(sample, found);
        follows = true;
        edits.keepOnly(given);
        table.adopt(found.detection().columns());
    }

    /** Fills in the format and the columns from a new sample. What was set for a detected type goes with that type. */
    void take(Sample sample) {
        inspection.use(sample, null);
        follows = true;
        if (edits.hasDetectedType()) {
            inspect(Format.UNKNOWN)
                    .filter(found ->
                            found.detection().format().type() != ownFormat().type())
                    .ifPresent(found -> edits.keepOnly(Format.UNKNOWN));
        }
        refill();
    }

    /** Forgets what was stated about the format. */
    public void detect() {
        edits.keepOnly(Format.UNKNOWN);
        follows = true;
        refill();
        changed();
    }

    /** Makes the columns anew from the sample, and keeps every edit. */
    public void generate() {
        inspect(ownFormat()).ifPresent(this::regenerate);
        changed();
    }

    /** Finds the boundaries of fixed-width fields anew. */
    public void findFields() {
        inspect(ownFormat()).ifPresent(this::takeColumns);
        changed();
    }

    public void toggleBoundary(int position) {
        Ruler ruler = ruler();
        if (ruler != null) {
            if (ruler.splitsText(position)) {
                edits.set("spaced", "false");
            }
            cut(ruler.toggle(position));
        }
        changed();
    }

    /** Makes a node of the tree a column, or no longer one. */
    public void pick(Branch branch) {
        if (!owner.has("columns")) {
            generate();
        }
        table.toggle(
                branch,
                inspection.finding().map(found -> found.detection().columns()).orElse(List.of()));
        changed();
    }

    public void chooseRows(Branch branch) {
        edits.set("rowPath", branch.path());
        generate();
    }

    public void toggleMore() {
        more = !more;
        reshape();
    }

    public boolean more() {
        return more;
    }

    public Form form() {
        if (form == null) {
            Stream<String> shown = edits.names()
                    .filter(key -> more
                            || edits.isProminent(key)
                            || !firstProblem(field -> field.startsWith(format().path(key)))
                                    .isEmpty());
            form = new Form(this).only("", format(), shown.toArray(String[]::new));
        }
        return form;
    }

    public ColumnTable table() {
        return table;
    }

    public Inspection inspection() {
        return inspection;
    }

    public @Nullable Ruler ruler() {
        return inspection
                .finding()
                .filter(found ->
                        found.detection().format().has(Trait.WIDTHS) && readsRows() && !format().has("recordTypes"))
                .map(found -> Ruler.of(
                        found.lines(),
                        found.detection().format(),
                        Layouts.fileColumns(new Layout(null, table.columns()))))
                .orElse(null);
    }

    public boolean treeIsCut() {
        return tree().size() == Branch.MOST;
    }

    public List<Branch> tree() {
        Finding found = inspection.finding().orElse(null);
        if (found == null || found.structure() == null || !readsRows()) {
            return List.of();
        }
        return Branch.of(
                found.structure(),
                found.detection().format().rowPath(),
                owner.has("columns") ? table.columns() : found.detection().columns());
    }

    @Override
    public void edited(Node node, Key key, String before) {
        if (node.type() == Column.class) {
            table.edited(node, key, before);
        } else if (node == format()) {
            edits.edited(key.name());
            refill();
        }
        page.edited(node, key, before);
    }

    @Override
    public List<Problem> problems() {
        return page.problems();
    }

    @Override
    public List<String> choices(Node node, Key key) {
        return switch (key.id()) {
            case "Format.sheet" ->
                inspection
                        .finding()
                        .map(finding -> ListUtils.union(finding.sheets(), List.of("*")))
                        .orElse(List.of());
            case "Format.decimalSeparator", "Column.decimalSeparator" -> List.of(".", ",");
            default -> page.choices(node, key);
        };
    }

    @Override
    public Optional<String> usual(Node node, Key key) {
        return inspection
                .finding()
                .filter(unused -> node == format())
                .map(found -> Documents.tree(found.detection().format())
                        .asJsonObject()
                        .get(key.name()))
                .map(Node::text)
                .filter(text -> !text.isBlank())
                .map(text -> "detected: " + text);
    }

    @Override
    public void reshape() {
        page.reshape();
    }

    /** Drops the forms, as part of the page's {@link #reshape}. */
    public void forgetForms() {
        form = null;
        table.forgetForms();
    }

    void changed() {
        page.edited(owner, owner.key("columns"), "");
        reshape();
    }

    private Node format() {
        return owner.child("format");
    }

    private boolean readsRows() {
        return owner.type() != InputFile.class || owner.text("emission").matches("|rows");
    }

    private Format ownFormat() {
        return format().read(Format.class, new ArrayList<>());
    }

    private void refill() {
        if (!follows) {
            inspect(ownFormat());
            return;
        }
        inspect(edits.stated()).ifPresent(found -> {
            edits.fill(Layouts.format(found.lasting()));
            regenerate(found);
        });
    }

    /** Fixed-width boundaries that are there already stay, unless the line has become too short for them. */
    private void regenerate(Finding found) {
        Ruler ruler = ruler();
        Integer lineWidth = found.detection().format().lineWidth();
        if (ruler != null
                && !ruler.spans().isEmpty()
                && (lineWidth == null || ruler.spans().getLast().end() <= lineWidth)) {
            cut(ruler);
        } else {
            takeColumns(found);
        }
    }

    private void cut(Ruler ruler) {
        Format found = inspection.finding().orElseThrow().detection().format();
        Format format = ownFormat().withHeader(found.header()).withHeaderRow(found.headerRow());
        inspection
                .complete(new Layout(format, ruler.columns(found.headerRow())))
                .ifPresent(typed -> table.merge(typed.detection().columns().stream()
                        .map(column -> Layouts.type(column).isNumber() ? column : column.withAlign(null))
                        .toList()));
    }

    private void takeColumns(Finding found) {
        FormatType type = found.detection().format().type();
        if (readsRows()) {
            table.merge(found.detection().columns());
        } else if (owner.text("emission").equals("line")) {
            table.merge(Readings.envelope(null));
        } else {
            table.merge(WholeReader.columns(type == null ? FormatType.TEXT : type.asOneValue()));
        }
    }

    private Optional<Finding> inspect(Format format) {
        return inspection.inspect(
                new Layout(format, format().has("recordTypes") && owner.has("columns") ? table.columns() : null));
    }
}
