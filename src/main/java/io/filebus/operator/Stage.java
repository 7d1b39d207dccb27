package io.filebus.operator;

import io.filebus.bus.BusColumn;
import io.filebus.bus.Portion;
import io.filebus.project.Computing;
import io.filebus.project.Distinct;
import io.filebus.project.Filter;
import io.filebus.project.InvalidException;
import io.filebus.project.Operator;
import io.filebus.project.OutputBus;
import io.filebus.project.OutputFile;
import io.filebus.project.OutputParameters;
import io.filebus.project.OutputQueue;
import io.filebus.project.OutputTable;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.project.Switch;
import io.filebus.project.Transformer;
import java.io.IOException;
import java.util.List;

/** An operator bound to the columns that reach it, for one load. */
interface Stage {
    /** The columns that leave it, or that an output takes in. */
    List<BusColumn> columns();

    /** The portion comes next, in one or more passes. */
    default void begin(Portion portion) {}

    /** Emits, delivers or rejects the rows. Whatever it learns from them is tentative until {@link #accept}. */
    void run(Rows rows, Pass pass);

    /** The last pass found no bad row, so it counts. */
    default void accept() {}

    /** Frees what has spilled to disk, which only running can bring about. */
    default void close() throws IOException {}

    /**
     * What stages are bound with. On save the parameters have no values.
     *
     * @param header the header record of the file, as its one element, where lines travel in envelopes
     */
    record Context(Project project, Parameters parameters, List<String> header) {}

    /** Throws an {@link InvalidException}, with fields within the operator, if it does not go with the columns. */
    static Stage bind(Operator.Step step, List<BusColumn> columns, Context context) {
        Columns.require(Uses.of(step, context.project()).columns(), Columns.names(columns));
        Parameters parameters = context.parameters();
        return switch (step) {
            case Computing computing -> new ComputingStage(computing, columns, parameters);
            case Filter filter -> BranchStage.of(filter, columns, parameters);
            case Switch branches -> BranchStage.of(branches, columns, parameters);
            case Distinct distinct -> new DistinctStage(distinct, columns);
            case Transformer transformer -> new TransformerStage(transformer, columns, context);
            case OutputParameters output -> new ParametersStage(output, columns, parameters);
            case OutputBus output -> OutputStage.unchecked(output, columns);
            case OutputTable output -> OutputStage.unchecked(output, columns);
            case OutputFile output -> new OutputStage(output, columns, FileShape.of(output, columns));
            case OutputQueue output -> OutputStage.unchecked(output, columns);
        };
    }
}
