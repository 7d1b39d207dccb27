package io.filebus.operator;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Portion;
import io.filebus.database.Databases;
import io.filebus.format.whole.WholeReader;
import io.filebus.layout.Column;
import io.filebus.layout.Emission;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import io.filebus.project.InputFile;
import io.filebus.project.InputFolder;
import io.filebus.project.InputParameters;
import io.filebus.project.InputSql;
import io.filebus.project.JsonValues;
import io.filebus.project.Operator;
import io.filebus.project.ParameterType;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.read.Readings;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The inputs that need no folder, and what is known of any input's columns before it runs. */
public final class Inputs {
    private Inputs() {}

    /** Opens an {@code inputParameters} or an {@code inputSql}. Their rows have the file "", and their number as line. */
    public static InputRows open(Operator input, Parameters parameters, Databases databases) throws SQLException {
        return switch (input) {
            case InputSql query -> QueryRows.open(query, parameters, databases);
            case InputParameters chosen -> new ParameterRow(chosen(chosen, parameters), parameters);
            default -> throw new IllegalArgumentException(input.name() + " is not read here");
        };
    }

    static List<String> chosen(InputParameters input, Project project) {
        return chosen(input, Parameters.unset(project));
    }

    /** An operator's own parameters have a dot in their names, and the project's cannot. */
    private static List<String> chosen(InputParameters input, Parameters parameters) {
        return input.parameters() != null
                ? input.parameters()
                : parameters.names().stream()
                        .filter(name -> !name.contains("."))
                        .toList();
    }

    static Optional<List<BusColumn>> declaredColumns(Operator input, Project project) {
        return switch (input) {
            case InputFile file -> declaredColumns(file);
            case InputFolder folder -> Optional.of(InputFolder.COLUMNS);
            case InputParameters chosen -> Optional.of(columns(chosen(chosen, project), Parameters.unset(project)));
            default -> Optional.empty();
        };
    }

    private static Optional<List<BusColumn>> declaredColumns(InputFile file) {
        FormatType type = Layouts.format(file.layout()).type();
        List<Column> given = Layouts.rowColumns(file.layout());
        if (file.emissionInForce() == Emission.LINE) {
            given = Readings.envelope(given);
        } else if (type != null && (type.has(Trait.ONE_VALUE) || file.emissionInForce() == Emission.FILE)) {
            given = given.stream().anyMatch(column -> column.origin() != null)
                    ? given
                    : WholeReader.complete(given, type);
        }
        boolean known = given.stream().anyMatch(column -> column.origin() == null)
                && given.stream().allMatch(column -> column.type() != null || column.origin() != null);
        return known ? Optional.of(Layouts.busColumns(new Layout(null, given))) : Optional.empty();
    }

    /** An array is a String column that holds it as JSON. */
    private static List<BusColumn> columns(List<String> names, Parameters parameters) {
        Columns.requireDistinct("parameters", names);
        return names.stream()
                .map(name -> {
                    ParameterType type = parameters.type(name);
                    return new BusColumn(name, type == null || type.array() ? ColumnType.STRING : type.element());
                })
                .toList();
    }

    private static final class ParameterRow implements InputRows {
        private final Block block;
        private boolean given;

        ParameterRow(List<String> names, Parameters parameters) {
            List<@Nullable Object> row = new ArrayList<>();
            for (String name : names) {
                Object value = parameters.value(name);
                row.add(value instanceof List ? JsonValues.json(value).toString() : value);
            }
            block = Block.of(Inputs.columns(names, parameters), "", 1, List.of(row));
        }

        @Override
        public List<BusColumn> columns() {
            return block.columns();
        }

        @Override
        public @Nullable Portion next() {
            Portion portion = given ? null : new Portion(block, List.of());
            given = true;
            return portion;
        }

        @Override
        public void close() {}
    }
}
