package io.filebus.engine;

import io.filebus.database.Databases;
import io.filebus.operator.Flow;
import io.filebus.operator.InputRows;
import io.filebus.operator.Inputs;
import io.filebus.project.InputFolder;
import io.filebus.project.Operator;
import io.filebus.project.Parameters;
import java.io.IOException;
import java.sql.SQLException;

/** The inputs that read no file. */
public record OtherInputs(Endpoints endpoints, Databases databases) implements RowSource {
    @Override
    public Opened open(Flow flow, Parameters parameters) throws IOException, SQLException {
        InputRows rows = rows(flow.input(), parameters);
        return Opened.of(rows.columns(), rows);
    }

    public InputRows rows(Operator input, Parameters parameters) throws IOException, SQLException {
        return input instanceof InputFolder folder
                ? new FolderRows(folder, parameters, endpoints)
                : Inputs.open(input, parameters, databases);
    }
}
