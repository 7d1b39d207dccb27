package io.filebus.output;

import io.filebus.bus.ColumnType;
import io.filebus.database.Taking;
import io.filebus.database.Targets;
import io.filebus.layout.Column;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.operator.Flow;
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
    private final Layout lastLearned;
    private final List<Function<String, Optional<Taking>>> tables = new ArrayList<>();
    private final Set<String> keys = new HashSet<>();

    private TargetColumns(Flow flow, Layout lastLearned) {
        this.flow = flow;
        this.lastLearned = lastLearned;
    }

    /**
     * The settings, with the type that the flow's tables take each column as, where nothing else needs its own.
     *
     * @param lastLearned has the types that the feed's earlier files were read with
     */
    public static ReadSettings applyTo(
            ReadSettings settings, Layout lastLearned, Flow flow, Parameters parameters, Targets targets)
            throws SQLException {
        List<Column> stated = Layouts.fileColumns(settings.layout());
        if (!stated.isEmpty() && stated.stream().noneMatch(Column::hasOpenType)) {
            return settings;
        }
        var columns = new TargetColumns(flow, lastLearned);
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
        return (!keys.contains(column.name()) || Layouts.type(column).isNumber()) && isOnlyText(column.name());
    }

    private boolean isOnlyText(String name) {
        Taking taking = agreed(name);
        return taking != null && taking.type() == ColumnType.STRING && !flow.needsTypeOf(name);
    }

    private @Nullable TargetType typed(Column column) {
        if (keys.contains(column.name()) && isOnlyText(column.name())) {
            return ofTextKey(column);
        }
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

    /** A key keeps the form that earlier files gave it: that of a number type, or else the text as written. */
    private @Nullable TargetType ofTextKey(Column column) {
        ColumnType earlier = Layouts.typeOf(lastLearned, column.name());
        ColumnType own = Layouts.type(column);
        if (earlier != null && earlier.isNumber()) {
            return own.isNumber() || own == ColumnType.STRING ? new TargetType(earlier, true) : null;
        }
        return own.isNumber() ? new TargetType(ColumnType.STRING, true) : null;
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
