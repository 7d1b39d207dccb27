package io.filebus.web.designer;

import io.filebus.catalog.Catalog;
import io.filebus.catalog.Preview;
import io.filebus.catalog.Previews;
import io.filebus.catalog.Sample;
import io.filebus.catalog.Samples;
import io.filebus.project.InputFile;
import io.filebus.project.InputSql;
import io.filebus.project.Operator;
import io.filebus.project.Parameter;
import io.filebus.project.Project;
import io.filebus.security.ForbiddenException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The samples of a draft's inputs, and the previews of its buses. An input is read again only once its settings or its sample have changed. */
final class Bench {
    private static final Preview UNASKED =
            Preview.failed("A query is not run by itself. Press Test at its inputSql to see the rows.");

    /** What an input's rows depend on. */
    private record Basis(
            Operator input,
            List<Parameter> parameters,
            @Nullable Sample sample) {}

    private record Kept(Basis basis, Preview rows) {}

    private final Designer designer;
    private final Catalog catalog;
    private final Samples samples;
    private final Previews previews;
    private final Map<Node, InputFileEditor> editors = new HashMap<>();
    private final Map<String, Kept> inputs = new HashMap<>();
    private @Nullable Project shown;
    private Map<String, Preview> buses = Map.of();

    Bench(Designer designer, Catalog catalog, Samples samples, Previews previews) {
        this.designer = designer;
        this.catalog = catalog;
        this.samples = samples;
        this.previews = previews;
    }

    /** The editor of an {@code inputFile}, which holds its sample. */
    InputFileEditor editor(Node input) {
        return editors.computeIfAbsent(
                input,
                unused -> new InputFileEditor(
                        designer,
                        input,
                        catalog,
                        samples,
                        () -> previews.sample(designer.project(), (InputFile) operator(input))));
    }

    void remove(Node operator) {
        editors.remove(operator);
    }

    void forgetForms() {
        editors.values().forEach(InputFileEditor::forgetForms);
    }

    Optional<Preview> preview(String bus) {
        Project draft = designer.project();
        if (!draft.equals(shown)) {
            buses = previews.buses(draft, input -> rows(draft, input));
            shown = draft;
        }
        return Optional.ofNullable(buses.get(bus));
    }

    /** To be called when a sample may have changed. */
    void forget() {
        shown = null;
    }

    /** Reads an operator afresh, if it is an input. */
    void test(Node operator) {
        if (operator.type() == InputFile.class) {
            editor(operator).findAgain();
        }
        if (Draft.isInput(operator.type())) {
            read(designer.project(), basis(designer.project(), operator(operator)));
            forget();
        }
    }

    private Operator operator(Node node) {
        return designer.project().operators().get(designer.index(node));
    }

    private Preview rows(Project draft, Operator input) {
        Basis basis = basis(draft, input);
        Kept kept = inputs.get(input.name());
        if (kept != null && kept.basis().equals(basis)) {
            return kept.rows();
        }
        return input instanceof InputSql ? UNASKED : read(draft, basis);
    }

    private Basis basis(Project draft, Operator input) {
        return new Basis(
                input,
                draft.declaredParameters(),
                input instanceof InputFile ? editor(designer.node(input)).sample() : null);
    }

    private Preview read(Project draft, Basis basis) {
        Preview rows;
        try {
            rows = previews.input(draft, basis.input(), basis.sample());
        } catch (ForbiddenException e) {
            rows = Preview.failed("Only administrators see previews.");
        }
        inputs.put(basis.input().name(), new Kept(basis, rows));
        return rows;
    }
}
