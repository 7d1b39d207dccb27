package io.filebus.run.load;

import io.filebus.bus.BusColumn;
import io.filebus.bus.Portion;
import io.filebus.bus.Portions;
import io.filebus.bus.RefusedException;
import io.filebus.fault.Faults;
import io.filebus.ledger.Counts;
import io.filebus.operator.Flow;
import io.filebus.operator.Pipeline;
import io.filebus.operator.Processed;
import io.filebus.project.InvalidException;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** A load that writes nothing: the same reading, operators and checks, a portion at a time, but no table is asked. */
public final class Rehearsal implements AutoCloseable {
    private final Flow flow;
    private final Loading loading;
    private @Nullable Portions portions;
    private Map<String, List<BusColumn>> columns = Map.of();

    /** A fault, here or later, ends the rehearsal and becomes its {@link #refusal}. */
    public Rehearsal(Flow flow, Loading loading) {
        this.flow = flow;
        this.loading = loading;
        try {
            loading.runPreliminaries(flow, () -> {});
            Input.Opened opened = loading.input().open(flow, loading.parameters());
            portions = opened.portions();
            Pipeline pipeline = Pipeline.apart(flow, opened.columns(), opened.header(), loading.parameters());
            loading.begin(opened, pipeline);
            columns = pipeline.outputColumns();
        } catch (IOException | SQLException | RefusedException | InvalidException | UncheckedIOException e) {
            loading.fail(e);
        }
    }

    /** The columns into each output; none if the file could not be opened. */
    public Map<String, List<BusColumn>> columns() {
        return columns;
    }

    /** Shows the next portion, and what it came to. False at the end, after which it is not to be called again. */
    public boolean next(BiConsumer<Portion, Processed> watcher) {
        try {
            if (portions == null || !loading.worthReading()) {
                return false;
            }
            Portion portion = portions.next();
            if (portion == null) {
                loading.conclude(flow);
                return false;
            }
            watcher.accept(portion, loading.process(portion));
            return true;
        } catch (IOException | RefusedException | UncheckedIOException e) {
            loading.fail(e);
            return false;
        }
    }

    public Counts counts() {
        return loading.counts();
    }

    /** Why the file would not load. */
    public Optional<String> refusal() {
        return loading.sound()
                ? Optional.empty()
                : loading.systemFault().map(Faults::explain).or(() -> Optional.of(loading.refusal()));
    }

    /** At the end, the parameters that the load would set. */
    public Map<String, JsonValue> parametersSet() {
        return loading.sound() ? loading.outcome().parameters() : Map.of();
    }

    @Override
    public void close() throws IOException {
        loading.close();
        if (portions != null) {
            portions.close();
        }
    }
}
