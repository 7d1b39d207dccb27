package io.filebus.operator;

import io.filebus.bus.BusColumn;
import io.filebus.project.Distinct;
import io.filebus.read.Keys;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Lets the first row of each key through. Null is a value like any other, and 1.0 is the same key as 1.00. */
final class DistinctStage implements Stage {
    private final Distinct settings;
    private final int[] key;
    private final int[] kept;
    private final List<BusColumn> columns;
    private final Keys seen = new Keys();
    private final Set<String> tentative = new HashSet<>();

    DistinctStage(Distinct settings, List<BusColumn> incoming) {
        this.settings = settings;
        this.kept = Columns.positions(incoming, settings.columns());
        this.key = settings.key() == null ? kept : Columns.positions(incoming, settings.key());
        this.columns = Columns.pick(incoming, kept);

        Columns.requireDistinct("columns", Columns.names(columns));
    }

    @Override
    public List<BusColumn> columns() {
        return columns;
    }

    @Override
    public void run(Rows rows, Pass pass) {
        tentative.clear();
        pass.emit(settings.name(), rows.only(kept).where(row -> {
            String text = rows.block.key(row, key);
            return !tentative.contains(text) && !seen(text) && tentative.add(text);
        }));
    }

    @Override
    public void accept() {
        try {
            for (String text : tentative) {
                seen.add(text, 0);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        seen.close();
    }

    private boolean seen(String text) {
        return seen.line(text) != null;
    }
}
