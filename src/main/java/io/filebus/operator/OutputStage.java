package io.filebus.operator;

import io.filebus.bus.BusColumn;
import io.filebus.project.Operator;
import java.util.List;

/** Hands rows to an output, after holding them against what it can take. */
record OutputStage(Operator output, List<BusColumn> columns, OutputCheck check) implements Stage {
    static Stage unchecked(Operator output, List<BusColumn> columns) {
        return new OutputStage(output, columns, (block, misfits) -> block);
    }

    @Override
    public void run(Rows rows, Pass pass) {
        pass.emit(output.name(), rows);
        pass.deliver(
                output, check.fit(rows.block, (row, column, reason) -> pass.reject(rows, row, output, column, reason)));
    }
}
