package io.filebus.operator;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.operator.expression.Term;
import io.filebus.project.BadValue;
import io.filebus.project.Filter;
import io.filebus.project.Operator;
import io.filebus.project.Parameters;
import io.filebus.project.Switch;
import java.util.ArrayList;
import java.util.List;

/**
 * A filter or a switch: each row goes down the bus of the first condition that is true of it.
 *
 * @param buses one for each condition, and perhaps one more for the remaining rows
 */
record BranchStage(Operator settings, List<BusColumn> columns, List<Term> conditions, List<String> buses)
        implements Stage {
    static Stage of(Filter filter, List<BusColumn> columns, Parameters parameters) {
        Term condition = Expressions.condition("condition", filter.condition(), columns, parameters);
        return new BranchStage(filter, columns, List.of(condition), Wiring.buses(filter));
    }

    static Stage of(Switch branches, List<BusColumn> columns, Parameters parameters) {
        List<Term> conditions = new ArrayList<>();
        for (Switch.Case branch : branches.cases()) {
            String field = "cases[" + conditions.size() + "].condition";
            conditions.add(Expressions.condition(field, branch.condition(), columns, parameters));
        }
        return new BranchStage(branches, columns, conditions, Wiring.buses(branches));
    }

    @Override
    public void run(Rows rows, Pass pass) {
        int[] branches = new int[rows.size()];
        for (int row = 0; row < branches.length; row++) {
            try {
                branches[row] = branch(rows.block, row);
            } catch (BadValue e) {
                branches[row] = -1;
                pass.reject(rows, row, settings, null, e.reason());
            }
        }
        for (int at = 0; at < buses.size(); at++) {
            int branch = at;
            pass.emit(buses.get(at), rows.where(row -> branches[row] == branch));
        }
    }

    private int branch(Block block, int row) {
        int branch = 0;
        while (branch < conditions.size()
                && !Boolean.TRUE.equals(conditions.get(branch).value(block, row))) {
            branch++;
        }
        return branch;
    }
}
