package io.filebus.web.designer;

import io.filebus.bus.RefusedException;
import io.filebus.catalog.Finding;
import io.filebus.catalog.Sample;
import io.filebus.catalog.Samples;
import io.filebus.detect.Detection;
import io.filebus.format.whole.WholeReader;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.project.Documents;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Problem;
import io.filebus.read.Readings;
import io.filebus.run.Faults;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Edits the {@code format} and {@code columns} of a node against a sample. The designer and the catalog share it. */
public final class LayoutEditor implements Editor {
    private static final List<String> SELDOM = List.of(
            "escape",
            "thousandsSeparator",
            "nullWords",
            "trim",
            "spaced",
            "lineWidth",
            "bufferSize",
            "recordTypes",
            "limits",
            "lineEnd",
            "guardFormulas");

    private final Editor page;
    private final Node owner;
    private final Samples samples;
    private final ColumnTable table;

    /** The format's keys that a person has set or cleared, which detection leaves alone. */
    private final Set<String> stated = new HashSet<>();

    private @Nullable Sample sample;
    private @Nullable Finding finding;
    private String error = "";
    private boolean follows;
    private boolean more;
    private @Nullable Form form;

    public LayoutEditor(Editor page, Node owner, Samples samples) {
        this.page = page;
        this.owner = owner;
        this.samples = samples;
        this.table = new ColumnTable(this, owner);
        stated.addAll(format().json().keySet());
    }

    /** Looks at a sample, and changes nothing. */
    void look(@Nullable Sample next) {
        sample = next;
        finding = null;
        error = "";
        inspect(layout().format())
                .ifPresent(found -> table.know(found.detection().columns()));
    }

    /** Starts from a finding that the node already reflects. */
    public void adopt(Sample source, Finding found, Format given) {
        sample = source;
        finding = found;
        follows = true;
        stated.retainAll(Documents.tree(given).asJsonObject().keySet());
        table.adopt(found.detection().columns());
    }

    /** Fills in the format and the columns from a new sample. What was set for a detected type goes with that type. */
    void take(Sample next) {
        sample = next;
        finding = null;
        follows = true;
        if (!stated.contains("type") && format().has("type")) {
            inspect(Format.UNKNOWN)
                    .filter(found -> found.detection().format().type()
                            != Layouts.format(layout()).type())
                    .ifPresent(found -> stated.clear());
        }
        refill();
    }

    /** Forgets what was stated about the format. */
    public void detect() {
        stated.clear();
        follows = true;
        refill();
        changed();
    }

    /** Makes the columns anew from the sample, and keeps every edit. */
    public void generate() {
        inspect(layout().format()).ifPresent(this::regenerate);
        changed();
    }

    /** Finds the boundaries of fixed-width fields anew. */
    public void findFields() {
        inspect(layout().format()).ifPresent(this::takeColumns);
        changed();
    }

    public void toggleBoundary(int position) {
        Ruler ruler = ruler();
        if (ruler != null) {
            if (ruler.splitsText(position)) {
                format().setText("spaced", "false");
                stated.add("spaced");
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
        table.toggle(branch, finding == null ? List.of() : finding.detection().columns());
        changed();
    }

    public void chooseRows(Branch branch) {
        format().setText("rowPath", branch.path());
        stated.add("rowPath");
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
            form = new Form(this)
                    .except(
                            "",
                            format(),
                            more
                                    ? List.of()
                                    : SELDOM.stream()
                                            .filter(key -> !isUnusual(key))
                                            .toList());
        }
        return form;
    }

    private boolean isUnusual(String key) {
        String path = format().path(key);
        return (stated.contains(key) && format().has(key))
                || problems().stream().anyMatch(problem -> problem.field().startsWith(path));
    }

    public ColumnTable table() {
        return table;
    }

    public @Nullable Finding finding() {
        return finding;
    }

    public boolean hasSample() {
        return sample != null;
    }

    /** Why the sample could not be looked at; else empty. */
    public String error() {
        return error;
    }

    public List<String> evidence() {
        return finding == null ? List.of() : finding.detection().notes();
    }

    public String lines() {
        return finding == null ? "" : String.join("\n", finding.lines());
    }

    public @Nullable Ruler ruler() {
        if (finding == null
                || finding.detection().format().type() != FormatType.FIXED
                || !readsRows()
                || format().has("recordTypes")) {
            return null;
        }
        return Ruler.of(finding.lines(), finding.detection().format(), Layouts.fileColumns(layout()));
    }

    public List<Branch> tree() {
        if (finding == null || finding.structure() == null || !readsRows()) {
            return List.of();
        }
        Detection found = finding.detection();
        return Branch.of(
                finding.structure(),
                found.format().rowPath(),
                owner.has("columns") ? Layouts.columns(layout()) : found.columns());
    }

    public Layout layout() {
        return new Layout(
                format().read(Format.class, new ArrayList<>()), owner.has("columns") ? table.columns() : null);
    }

    @Override
    public void edited(Node node, Key key, String before) {
        if (node.type() == Column.class) {
            table.edited(node, key, before);
        } else if (node == format()) {
            stated.add(key.name());
            if (key.name().equals("type")) {
                keepOnly(Set.of("type", "encoding"));
            } else if (key.name().equals("header") && node.text("header").equals("false")) {
                node.setText("headerRow", "");
            }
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
            case "Format.sheet" -> finding == null ? List.of() : finding.sheets();
            case "Format.decimalSeparator", "Column.decimalSeparator" -> List.of(".", ",");
            default -> page.choices(node, key);
        };
    }

    @Override
    public Optional<String> usual(Node node, Key key) {
        if (finding == null || node != format()) {
            return Optional.empty();
        }
        JsonValue found =
                Documents.tree(finding.detection().format()).asJsonObject().get(key.name());
        return Optional.ofNullable(found)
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

    private void keepOnly(Set<String> keys) {
        stated.retainAll(keys);
        format().keys().stream()
                .map(Key::name)
                .filter(key -> !keys.contains(key))
                .forEach(key -> format().set(key, JsonValue.NULL));
    }

    /** A layout that was saved is only looked at again; one that detection has filled in follows each edit. */
    private void refill() {
        if (!follows) {
            inspect(layout().format());
            return;
        }
        var given = Documents.JSON.createObjectBuilder();
        format().json().forEach((key, value) -> {
            if (stated.contains(key)) {
                given.add(key, value);
            }
        });
        inspect(Documents.read(given.build(), Format.class)).ifPresent(found -> {
            JsonObject lasting = Documents.tree(Layouts.format(found.lasting())).asJsonObject();
            format().keys().stream()
                    .map(Key::name)
                    .filter(key -> !stated.contains(key))
                    .forEach(key -> format().set(key, lasting.getOrDefault(key, JsonValue.NULL)));
            regenerate(found);
        });
    }

    /** Fixed-width boundaries that are there already stay. */
    private void regenerate(Finding found) {
        Ruler ruler = ruler();
        if (ruler != null && !ruler.spans().isEmpty()) {
            cut(ruler);
        } else {
            takeColumns(found);
        }
    }

    private void cut(Ruler ruler) {
        Format found = Objects.requireNonNull(finding).detection().format();
        Format format = Layouts.format(layout()).withHeader(found.header()).withHeaderRow(found.headerRow());
        try {
            Finding typed = samples.detect(
                    Objects.requireNonNull(sample), new Layout(format, ruler.columns(found.headerRow())));
            table.merge(typed.detection().columns().stream()
                    .map(column -> Layouts.type(column).isNumber() ? column : column.withAlign(null))
                    .toList());
            error = "";
        } catch (IOException | RefusedException | InvalidException e) {
            error = Faults.explain(e);
        }
    }

    private void takeColumns(Finding found) {
        FormatType type = found.detection().format().type();
        if (readsRows()) {
            table.merge(found.detection().columns());
        } else if (owner.text("emission").equals("line")) {
            table.merge(Readings.envelope(null));
        } else {
            table.merge(WholeReader.columns(
                    type == FormatType.BINARY || type == FormatType.XLSX ? FormatType.BINARY : FormatType.TEXT));
        }
    }

    /** After a fault the earlier finding stays, so that the tree and the lines are there to mend it with. */
    private Optional<Finding> inspect(@Nullable Format format) {
        if (sample == null) {
            return Optional.empty();
        }
        try {
            finding =
                    samples.detect(sample, new Layout(format, format().has("recordTypes") ? layout().columns() : null));
            error = "";
            return Optional.of(finding);
        } catch (IOException | RefusedException | InvalidException e) {
            error = Faults.explain(e);
            return Optional.empty();
        }
    }
}
