package io.filebus.web.designer;

import io.filebus.catalog.Preview;
import io.filebus.catalog.Previews;
import io.filebus.catalog.Sample;
import io.filebus.project.InputSql;
import io.filebus.project.Operator;
import io.filebus.project.Parameter;
import io.filebus.project.Project;
import io.filebus.security.ForbiddenException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The previews of a draft's buses. An input is read again only once its settings or its sample have changed. */
final class Bench {
    private static final Preview UNASKED =
            Preview.failed("A query is not run by itself. Press Test at its inputSql to see the rows.");

    /** What an input's rows depend on. */
    private record Basis(
            Operator input,
            List<Parameter> parameters,
            @Nullable Sample sample) {}

    private record Kept(Basis basis, Preview rows) {}

    private final Previews previews;
    private final Function<Operator, @Nullable Sample> samples;
    private final Map<String, Kept> inputs = new HashMap<>();
    private @Nullable Project shown;
    private Map<String, Preview> buses = Map.of();

    Bench(Previews previews, Function<Operator, @Nullable Sample> samples) {
        this.previews = previews;
        this.samples = samples;
    }

    Map<String, Preview> buses(Project draft) {
        if (!draft.equals(shown)) {
            buses = previews.buses(draft, input -> rows(draft, input));
            shown = draft;
        }
        return buses;
    }

    /** To be called when a sample may have changed. */
    void forget() {
        shown = null;
    }

    /** Reads an input afresh. */
    void test(Project draft, Operator input) {
        read(draft, basis(draft, input));
        shown = null;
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
        return new Basis(input, draft.declaredParameters(), samples.apply(input));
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
