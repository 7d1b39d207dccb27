package io.filebus.operator;

import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Portion;
import io.filebus.bus.Reject;
import io.filebus.bus.Vector;
import io.filebus.layout.Emission;
import io.filebus.layout.Layouts;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Project;
import io.filebus.project.Transformer;
import io.filebus.read.Splitter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a text column. A splitter remembers what it has seen, such as a header record or a unique value, so each row of
 * a portion is split once and later passes reuse the outcome.
 */
final class TransformerStage implements Stage {
    private final Transformer settings;
    private final int text;
    private final int[] kept;
    private final Splitter splitter;
    private final List<BusColumn> columns;
    private @Nullable String boundHeader;
    private Vector[] split = {};
    private Splitter.@Nullable Outcome[] outcomes = {};

    TransformerStage(Transformer settings, List<BusColumn> incoming, Context context) {
        List<String> header = context.header();
        this.settings = settings;
        this.text = Columns.indexOf(incoming, settings.textColumn());
        if (incoming.get(text).type() != ColumnType.STRING) {
            throw new InvalidException(
                    "column",
                    "expected a String column, found "
                            + incoming.get(text).type().withArticle());
        }
        this.kept = settings.keep() == null
                ? IntStream.range(0, incoming.size()).filter(at -> at != text).toArray()
                : Columns.positions(incoming, settings.keep());
        boolean headed = !header.isEmpty()
                && isEnvelopeContent(settings.textColumn(), context.project())
                && !Boolean.FALSE.equals(Layouts.format(settings.layout()).header());
        this.boundHeader = headed ? header.getFirst() : null;
        try {
            this.splitter = new Splitter(settings.layout(), boundHeader);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        this.columns = Stream.concat(Columns.pick(incoming, kept).stream(), splitter.columns().stream())
                .toList();
        Columns.requireDistinct("keep", Columns.names(columns));
    }

    /** An input may give the content of its envelope another name. */
    private static boolean isEnvelopeContent(String name, Project project) {
        return name.equals(Transformer.CONTENT)
                || project.operatorsOf(InputFile.class).stream()
                        .filter(input -> input.emissionInForce() == Emission.LINE)
                        .flatMap(input -> Layouts.fileColumns(input.layout()).stream())
                        .anyMatch(column ->
                                column.name().equals(name) && column.heading().equals(Transformer.CONTENT));
    }

    @Override
    public List<BusColumn> columns() {
        return columns;
    }

    @Override
    public void begin(Portion portion) {
        String header = portion.header();
        if (boundHeader != null && header != null && !header.equals(boundHeader)) {
            try {
                splitter.rebind(header);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            boundHeader = header;
        }
        int rows = portion.block().size();
        split = splitter.vectors(rows);
        outcomes = new Splitter.Outcome[rows];
    }

    @Override
    public void run(Rows incoming, Pass pass) {
        Rows rows = incoming.where(row -> {
            Splitter.Outcome outcome = outcome(incoming, row);
            if (outcome instanceof Splitter.Outcome.Bad(Reject bad)) {
                pass.reject(
                        incoming, row, new Pass.Fault(bad.column(), bad.raw(), settings.name() + ": " + bad.reason()));
            }
            return outcome instanceof Splitter.Outcome.Row;
        });
        int[] origins = IntStream.range(0, rows.size()).map(rows::origin).toArray();
        List<Vector> vectors = new ArrayList<>(Columns.pick(rows.block.vectors(), kept));
        for (Vector values : split) {
            vectors.add(rows.size() == outcomes.length ? values : values.select(origins, origins.length));
        }
        pass.emit(settings.name(), rows.withColumns(columns, vectors));
    }

    private Splitter.Outcome outcome(Rows rows, int row) {
        int origin = rows.origin(row);
        Splitter.Outcome outcome = outcomes[origin];
        if (outcome == null) {
            try {
                outcome = rows.block.vector(text).get(row) instanceof String record
                        ? splitter.split(record, rows.block.file(), rows.block.line(row), split, origin)
                        : Splitter.Outcome.ROW;
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            outcomes[origin] = outcome;
        }
        return outcome;
    }

    @Override
    public void close() throws IOException {
        splitter.close();
    }
}
