package io.filebus.database;

import io.filebus.project.OutputTable;
import io.filebus.project.Parameters;
import org.jspecify.annotations.Nullable;

/** A table as a user names it, with parameters filled in and nothing quoted. */
record TableName(@Nullable String schema, String table) {
    static TableName of(OutputTable output, Parameters parameters) {
        String table = parameters.fill(output.table());
        if (output.schema() != null) {
            return new TableName(parameters.fill(output.schema()), table);
        }
        // Only a dot in the setting itself divides: a parameter's value cannot choose another schema.
        String masked = Parameters.REFERENCE
                .matcher(output.table())
                .replaceAll(found -> "x".repeat(found.group().length()));
        int dot = masked.indexOf('.');
        return dot < 0
                ? new TableName(null, table)
                : new TableName(
                        parameters.fill(output.table().substring(0, dot)),
                        parameters.fill(output.table().substring(dot + 1)));
    }

    @Override
    public String toString() {
        return schema == null ? table : schema + "." + table;
    }
}
