package io.filebus.output;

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
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Finds the input columns whose detected type gives way to a target's text column. */
public final class TextColumns {
    private TextColumns() {}

    /** Those that a table takes as text, while nothing else in the flow needs their type. Any thread may ask it. */
    public static Predicate<Column> of(InputFile input, Flow flow, Parameters parameters, Targets targets)
            throws SQLException {
        List<Column> stated = Layouts.fileColumns(input.layout());
        if (!stated.isEmpty() && stated.stream().noneMatch(Column::hasOpenType)) {
            return column -> false;
        }
        List<Function<String, Taking>> tables = new ArrayList<>();
        Set<String> keys = new HashSet<>();
        try {
            for (Operator.Output output : flow.outputs()) {
                if (output instanceof OutputTable table) {
                    tables.add(targets.table(table, parameters).taking());
                    keys.addAll(table.keyColumns());
                }
            }
        } catch (InvalidException e) {
            // The table's name has a parameter that the file itself is yet to set.
            return column -> false;
        }
        return column -> {
            String name = column.name();
            // A key must stay the same when the sender spells a date in another way.
            if (keys.contains(name) && !Layouts.type(column).isNumber()) {
                return false;
            }
            List<Taking> takings =
                    tables.stream().map(table -> table.apply(name)).toList();
            return takings.contains(Taking.AS_TEXT) && !takings.contains(Taking.TYPED) && !flow.needsTypeOf(name);
        };
    }
}
