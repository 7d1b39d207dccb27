package io.filebus.output;

import io.filebus.bus.ColumnType;
import io.filebus.database.Taking;
import io.filebus.database.Targets;
import io.filebus.layout.Column;
import io.filebus.layout.Layouts;
import io.filebus.operator.Flow;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Operator;
import io.filebus.project.OutputTable;
import io.filebus.project.Parameters;
import io.filebus.read.ReadSettings;
import io.filebus.read.TargetType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the input columns whose detected type gives way to that of a target's column. Any thread may ask it. */
public final class TargetColumns {
    private final Flow flow;
    private final List<Function<String, Optional<Taking>>> tables = new ArrayList<>();
    private final Set<String> keys = new HashSet<>();

    private TargetColumns(Flow flow) {
        this.flow = flow;
    }

    /** The settings, with the type that the flow's tables take each column as, where nothing else needs its own. */
    public static ReadSettings applyTo(
            ReadSettings settings, InputFile input, Flow flow, Parameters parameters, Targets targets)
            throws SQLException {
        List<Column> stated = Layouts.fileColumns(input.layout());
        if (!stated.isEmpty() && stated.stream().noneMatch(Column::hasOpenType)) {
            return settings;
        }
        var columns = new TargetColumns(flow);
        try {
            for (Operator.Output output : flow.outputs()) {
                if (output instanceof OutputTable table) {
                    columns.tables.add(targets.table(table, parameters).taking());
                    columns.keys.addAll(table.keyColumns());
                }
            }
        } catch (InvalidException e) {
            // The table's name has a parameter that the file itself is yet to set.
            return settings;
        }
        return settings.withAsText(columns::isText).withTargetTypes(columns::typed);
    }

    private boolean isText(Column column) {
        // A key must stay the same when the sender spells a date in another way.
        if (keys.contains(column.name()) && !Layouts.type(column).isNumber()) {
            return false;
        }
        Taking taking = agreed(column.name());
        return taking != null && taking.type() == ColumnType.STRING && !flow.needsTypeOf(column.name());
    }

    private @Nullable TargetType typed(Column column) {
        Taking taking = agreed(column.name());
        ColumnType type = taking == null ? null : taking.type();
        if (taking == null || type == null || type == ColumnType.STRING || type == ColumnType.BLOB) {
            return null;
        }
        if (!flow.needsTypeOf(column.name())) {
            return new TargetType(type, taking.chosen());
        }
        // A total, a file or a message has a whole number alike as a Decimal, and would lose its leading zeros.
        boolean widens = column.type() == ColumnType.INTEGER && type != ColumnType.INTEGER && type.isNumber();
        return widens && !flow.computesWith(column.name()) ? new TargetType(ColumnType.DECIMAL, false) : null;
    }

    /** Null unless all tables that take the column take it as one type. */
    private @Nullable Taking agreed(String name) {
        List<Taking> takings =
                tables.stream().flatMap(table -> table.apply(name).stream()).toList();
        if (takings.isEmpty()) {
            return null;
        }
        ColumnType type = takings.getFirst().type();
        return takings.stream().allMatch(taking -> taking.type() == type)
                ? new Taking(type, takings.stream().allMatch(Taking::chosen))
                : null;
    }
}
