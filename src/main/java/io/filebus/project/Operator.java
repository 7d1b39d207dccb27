package io.filebus.project;

import jakarta.json.bind.annotation.JsonbSubtype;
import jakarta.json.bind.annotation.JsonbTypeInfo;

/** The settings of one step of a project. */
@JsonbTypeInfo(
        key = "type",
        value = {
            @JsonbSubtype(alias = "inputFile", type = InputFile.class),
            @JsonbSubtype(alias = "outputBus", type = OutputBus.class),
            @JsonbSubtype(alias = "outputTable", type = OutputTable.class)
        })
public sealed interface Operator permits InputFile, OutputBus, OutputTable {
    String name();
}
