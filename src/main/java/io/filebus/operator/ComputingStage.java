package io.filebus.operator;

import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Vector;
import io.filebus.operator.expression.Term;
import io.filebus.project.BadValue;
import io.filebus.project.Computing;
import io.filebus.project.InvalidException;
import io.filebus.project.Parameters;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Works out columns. One that replaces another takes its place. */
final class ComputingStage implements Stage {
    private final Computing settings;
    private final List<Work> works = new ArrayList<>();
    private final int[] kept;
    private final List<BusColumn> columns;

    /** One computed column, where it goes, and the bus's columns once it is there. */
    private record Work(Term term, int position, List<BusColumn> after) {}

    ComputingStage(Computing settings, List<BusColumn> incoming, Parameters parameters) {
        this.settings = settings;
        List<BusColumn> all = new ArrayList<>(incoming);
        for (Computing.Computed computed : settings.columns()) {
            String field = "columns[" + works.size() + "]";
            Term term = Expressions.at(
                    field + ".expression",
                    () -> Expressions.parse(computed.expression()).compile(all, parameters));
            ColumnType type = computed.type() == null ? term.type() : computed.type();
            if (type == null) {
                throw new InvalidException(field + ".type", "is required, since the expression is always null");
            }
            int replaced = Columns.indexOf(all, computed.name());
            int position = replaced < 0 ? all.size() : replaced;
            place(all, position, new BusColumn(computed.name(), type));
            works.add(new Work(Expressions.at(field + ".type", () -> term.as(type)), position, List.copyOf(all)));
        }
        List<String> dropped = requireNonNullElse(settings.drop(), List.of());
        dropped.forEach(name -> Columns.require(Map.of("drop", name), Columns.names(all)));
        kept = IntStream.range(0, all.size())
                .filter(at -> !dropped.contains(all.get(at).name()))
                .toArray();
        columns = Columns.pick(all, kept);
        if (columns.isEmpty()) {
            throw new InvalidException("drop", "leaves no column");
        }
    }

    @Override
    public List<BusColumn> columns() {
        return columns;
    }

    @Override
    public void run(Rows incoming, Pass pass) {
        Rows rows = incoming;
        for (Work work : works) {
            List<Vector> vectors = new ArrayList<>(rows.block.vectors());
            place(vectors, work.position(), compute(work, rows, pass));
            rows = rows.withColumns(work.after(), vectors);
        }
        pass.emit(settings.name(), rows.only(kept));
    }

    private Vector compute(Work work, Rows rows, Pass pass) {
        BusColumn column = work.after().get(work.position());
        var values = new Vector(column.type(), rows.size());
        for (int row = 0; row < rows.size(); row++) {
            try {
                values.set(row, work.term().value(rows.block, row));
            } catch (BadValue e) {
                pass.reject(rows, row, settings, column.name(), e.reason());
            }
        }
        return values;
    }

    private static <T> void place(List<T> list, int position, T item) {
        if (position < list.size()) {
            list.set(position, item);
        } else {
            list.add(item);
        }
    }
}
