package io.filebus.engine;

import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Portion;
import io.filebus.bus.Portions;
import io.filebus.bus.RefusedException;
import io.filebus.fault.Faults;
import io.filebus.folder.Marker;
import io.filebus.folder.Stamp;
import io.filebus.layout.Layout;
import io.filebus.ledger.Counts;
import io.filebus.operator.Flow;
import io.filebus.operator.Processed;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Parameters;
import io.filebus.read.TargetType;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A load that writes nothing: the same reading, operators and checks, a portion at a time, but no table is asked. */
public final class Rehearsal implements AutoCloseable {
    private final BadRows bad;
    private final Map<String, JsonValue> set = new HashMap<>();
    private @Nullable FlowPass pass;
    private @Nullable Portions portions;
    private @Nullable Exception fault;

    /** A fault, here or later, ends the rehearsal and becomes its {@link #refusal}. */
    public Rehearsal(
            Flow flow,
            Path path,
            Stamp stamp,
            @Nullable Layout learned,
            List<String> keptAsText,
            Map<String, ColumnType> targetTypes,
            @Nullable String encodingHint,
            Parameters given) {
        InputFile input = Flows.input(flow);
        this.bad = new BadRows(input.rejectsAllowed());
        Map<String, ColumnType> givingWay = new HashMap<>(targetTypes);
        givingWay.keySet().removeIf(flow::needsTypeOf);
        try {
            Marker marker = input.marker() == null ? null : new Marker(given.fill(input.marker(), Marker.VARIABLES));
            var source = FileSource.of(
                    input,
                    path,
                    stamp,
                    FileSource.settings(input, learned, encodingHint, given)
                            .withAsText(
                                    column -> keptAsText.contains(column.name()) && !flow.needsTypeOf(column.name()))
                            .withTargetTypes(TargetType.kept(givingWay)),
                    marker);
            set.putAll(FlowPass.prepare(flow, source, given, () -> {}));
            RowSource.Opened opened = source.open(flow, given);
            portions = opened.portions();
            pass = new FlowPass(flow, source, opened, given.with(set));
        } catch (IOException | SQLException | RefusedException | InvalidException | UncheckedIOException e) {
            fault = e;
        }
    }

    /** The columns into each output; none if the file could not be opened. */
    public Map<String, List<BusColumn>> columns() {
        return pass == null ? Map.of() : pass.columns();
    }

    /** Shows the next portion, and what it came to. False at the end, after which it is not to be called again. */
    public boolean next(BiConsumer<Portion, Processed> watcher) {
        if (pass == null || portions == null || !bad.worthReading()) {
            return false;
        }
        try {
            Portion portion = portions.next();
            if (portion != null) {
                Processed processed = pass.process(portion);
                bad.add(processed.rejects());
                watcher.accept(portion, processed);
            } else if (!bad.tooMany()) {
                pass.verifyTotals();
                set.putAll(pass.parametersSet());
            }
            return portion != null;
        } catch (IOException | RefusedException | UncheckedIOException e) {
            fault = e;
            return false;
        }
    }

    public Counts counts() {
        return new Counts(pass == null ? 0 : pass.accepted(), bad.count());
    }

    /** Why the file would not load. */
    public Optional<String> refusal() {
        return Optional.ofNullable(fault)
                .map(Faults::explain)
                .or(() -> bad.tooMany() ? Optional.of(bad.refusal()) : Optional.empty());
    }

    /** At the end, the parameters that the load would set. */
    public Map<String, JsonValue> parametersSet() {
        return refusal().isEmpty() ? set : Map.of();
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(pass == null ? portions : pass);
    }
}
