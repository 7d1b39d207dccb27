package io.filebus.project;

import jakarta.json.bind.annotation.JsonbSubtype;
import jakarta.json.bind.annotation.JsonbTypeInfo;

/** The settings of one step of a project. {@code docs/projects.md} says what each key means. */
@JsonbTypeInfo(
        key = "type",
        value = {
            @JsonbSubtype(alias = "inputFile", type = InputFile.class),
            @JsonbSubtype(alias = "inputFolder", type = InputFolder.class),
            @JsonbSubtype(alias = "inputParameters", type = InputParameters.class),
            @JsonbSubtype(alias = "inputSql", type = InputSql.class),
            @JsonbSubtype(alias = "computing", type = Computing.class),
            @JsonbSubtype(alias = "filter", type = Filter.class),
            @JsonbSubtype(alias = "switch", type = Switch.class),
            @JsonbSubtype(alias = "distinct", type = Distinct.class),
            @JsonbSubtype(alias = "transformer", type = Transformer.class),
            @JsonbSubtype(alias = "outputParameters", type = OutputParameters.class),
            @JsonbSubtype(alias = "outputBus", type = OutputBus.class),
            @JsonbSubtype(alias = "outputTable", type = OutputTable.class),
            @JsonbSubtype(alias = "outputFile", type = OutputFile.class),
            @JsonbSubtype(alias = "outputQueue", type = OutputQueue.class)
        })
public sealed interface Operator permits InputFile, InputFolder, InputParameters, InputSql, Operator.Step {
    String name();

    /** Any operator but an input. */
    sealed interface Step extends Operator permits Computing, Filter, Switch, Distinct, Transformer, Output {
        /** The bus that feeds it: an operator's name, or {@code <switch>.<case>}. */
        String from();
    }

    /** An operator that ends a path. */
    sealed interface Output extends Step permits OutputParameters, OutputBus, OutputTable, OutputFile, OutputQueue {}
}
