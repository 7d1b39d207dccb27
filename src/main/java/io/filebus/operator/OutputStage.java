package io.filebus.operator;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.database.Mapping;
import io.filebus.project.Operator;
import java.util.List;

/** Hands rows to an output, after holding them against what it can take. */
record OutputStage(Operator output, List<BusColumn> columns, Fitting fitting) implements Stage {
    /** Reports the values that an output cannot take, and gives the block as the output wants it. */
    interface Fitting {
        Block fit(Block block, Mapping.Misfits misfits);
    }

    static Stage unchecked(Operator output, List<BusColumn> columns) {
        return new OutputStage(output, columns, (block, misfits) -> block);
    }

    @Override
    public void run(Rows rows, Pass pass) {
        pass.emit(output.name(), rows);
        pass.deliver(
                output,
                fitting.fit(rows.block, (row, column, reason) -> pass.reject(rows, row, output, column, reason)));
    }
}
