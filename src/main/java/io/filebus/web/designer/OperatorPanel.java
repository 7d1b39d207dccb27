package io.filebus.web.designer;

import io.filebus.bus.BusColumn;
import io.filebus.catalog.Preview;
import io.filebus.catalog.Sample;
import io.filebus.catalog.Samples;
import io.filebus.layout.ColumnBuilder;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.OutputFile;
import io.filebus.project.Transformer;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The selected operator: its form, what is wrong with it, and the rows that leave it. */
public final class OperatorPanel {
    private final Designer designer;
    private final Node node;
    private final @Nullable LayoutEditor layout;
    private @Nullable Form form;

    OperatorPanel(Designer designer, Node node, Samples samples) {
        this.designer = designer;
        this.node = node;
        boolean laidOut = node.type() == Transformer.class || node.type() == OutputFile.class;
        this.layout = laidOut ? new LayoutEditor(designer, node, samples) : null;
    }

    public Node node() {
        return node;
    }

    public int index() {
        return designer.index(node);
    }

    /** Null unless the operator is an {@code inputFile}. */
    public @Nullable InputFileEditor input() {
        return node.type() == InputFile.class ? designer.bench().editor(node) : null;
    }

    /** Null unless the operator is a {@code transformer} or an {@code outputFile}. */
    public @Nullable LayoutEditor layout() {
        return layout;
    }

    public Form form() {
        if (form == null) {
            form = new Form(designer).except("", node, layout == null ? List.of() : List.of("format", "columns"));
        }
        return form;
    }

    /** What is wrong with the operator as a whole, or empty. */
    public String problem() {
        return designer.problems().stream()
                .filter(problem -> problem.field().equals(node.path()))
                .map(problem -> StringUtils.capitalize(problem.message()))
                .collect(Collectors.joining("\n"));
    }

    public List<BusColumn> incoming() {
        return node.has("from") ? designer.columns(node.text("from")) : List.of();
    }

    /** The rows on each bus that leaves the operator, or those that reach an output. */
    public List<PreviewView> previews() {
        List<String> buses = Draft.isOutput(node.type()) ? List.of(node.text("name")) : Draft.buses(node);
        return buses.stream().map(bus -> new PreviewView(bus, preview(bus))).toList();
    }

    /** A step's own problems are beside their fields already. */
    private Preview preview(String bus) {
        Preview preview = designer.bench().preview(bus).orElse(Preview.failed("No input leads here."));
        boolean marked = !designer.firstProblem(field -> field.startsWith(node.path() + "."))
                .isEmpty();
        return preview.error() != null && marked && !Draft.isInput(node.type())
                ? Preview.failed("There are no rows until what is marked is mended.")
                : preview;
    }

    /** The columns that the settings alone give a bus, for where there are no rows to show them. */
    public List<BusColumn> columns(String bus) {
        return designer.columns(bus);
    }

    /** Makes a transformer's layout from the texts that reach it, or an outputFile's columns from its bus. */
    public void generate() {
        LayoutEditor editor = Objects.requireNonNull(layout);
        if (node.type() == OutputFile.class) {
            editor.table()
                    .merge(incoming().stream()
                            .map(column ->
                                    ColumnBuilder.builder().name(column.name()).build())
                            .toList());
        } else {
            editor.take(texts());
        }
        editor.changed();
    }

    private Sample texts() {
        String column = node.has("column") ? node.text("column") : Transformer.CONTENT;
        Preview incoming = designer.bench().preview(node.text("from")).orElse(Preview.failed(""));
        List<String> texts = IntStream.range(0, incoming.rows().size())
                .mapToObj(row -> incoming.rows().texts(row))
                .flatMap(row -> Stream.ofNullable(row.get(column)))
                .toList();
        if (texts.isEmpty()) {
            throw new InvalidException("", "No sample row has a text in the column " + column + ".");
        }
        Stream<String> header = incoming.header().stream().filter(unused -> column.equals(Transformer.CONTENT));
        return new Sample.Pasted(Stream.concat(header, texts.stream()).collect(Collectors.joining("\n", "", "\n")));
    }

    void forgetForms() {
        form = null;
        if (layout != null) {
            layout.forgetForms();
        }
    }
}
