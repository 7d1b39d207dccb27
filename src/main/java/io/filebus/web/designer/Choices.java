package io.filebus.web.designer;

import io.filebus.bus.BusColumn;
import io.filebus.layout.FormatType;
import io.filebus.layout.Trait;
import io.filebus.ledger.Saved;
import io.filebus.project.Connection;
import io.filebus.project.InputFile;
import io.filebus.project.OutputFile;
import io.filebus.project.Parameter;
import io.filebus.project.ParameterType;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** What a project's settings can name: connections, buses, columns, parameters and inputs. */
public final class Choices {
    private final Draft draft;
    private final Project project;
    private final List<Saved<Connection>> connections;
    private final Function<String, List<BusColumn>> columns;

    Choices(
            Draft draft,
            Project project,
            List<Saved<Connection>> connections,
            Function<String, List<BusColumn>> columns) {
        this.draft = draft;
        this.project = project;
        this.connections = connections;
        this.columns = columns;
    }

    public static List<String> named(List<Saved<Connection>> connections, Class<? extends Connection> kind) {
        return connections.stream()
                .filter(saved -> kind.isInstance(saved.document()))
                .map(Saved::name)
                .toList();
    }

    List<String> of(Node node, Key key) {
        return switch (key.id()) {
            case "InputFile.connection", "InputFolder.connection", "OutputFile.connection" ->
                connections(Connection.Folder.class);
            case "InputSql.connection", "OutputTable.connection" -> connections(Connection.Database.class);
            case "Postgres.connection" -> named(connections, Connection.Database.class);
            case "OutputQueue.connection" -> connections(Connection.Queue.class);
            case "Computing.drop",
                    "Distinct.key",
                    "Distinct.columns",
                    "Transformer.column",
                    "OutputTable.key",
                    "OutputTable.columns",
                    "OutputFile.column",
                    "OutputFile.nameColumn",
                    "OutputQueue.column" -> columns(node.text("from"));
            case "Transformer.keep" -> {
                List<String> incoming = columns(node.text("from"));
                yield incoming.isEmpty()
                        ? incoming
                        : Stream.concat(incoming.stream(), Stream.of(Field.NOTHING))
                                .toList();
            }
            case "Setting.column" ->
                columns(Objects.requireNonNull(node.parent()).text("from"));
            case "Check.column" -> columns(Objects.requireNonNull(node.parent()).text("name"));
            case "Format.type" ->
                Objects.requireNonNull(node.parent()).type() == OutputFile.class ? writableTypes() : List.of();
            case "InputParameters.parameters" -> Parameters.unset(project).names();
            case "Check.parameter" -> declared().toList();
            case "Setting.name", "Cron.parameters" ->
                Stream.concat(declared(), paths()).toList();
            default ->
                switch (key.name()) {
                    case "from" ->
                        draft.operators().stream()
                                .filter(other -> !draft.lineage(other).contains(node))
                                .flatMap(other -> Draft.buses(other).stream())
                                .toList();
                    case "operator" ->
                        project.operatorsOf(InputFile.class).stream()
                                .map(InputFile::name)
                                .toList();
                    default -> key.shape() == Key.Shape.MAP ? declared().toList() : List.of();
                };
        };
    }

    /** Gives a new operator the connection that it needs, if only one would do. */
    void suggestConnection(Node operator) {
        for (Key key : operator.keys()) {
            List<String> names = key.name().equals("connection") && key.required()
                    ? of(operator, key).stream()
                            .filter(name -> !name.startsWith("${"))
                            .toList()
                    : List.of();
            if (names.size() == 1) {
                operator.setText(key.name(), names.getFirst());
            }
        }
    }

    private static List<String> writableTypes() {
        return Stream.of(FormatType.values())
                .filter(type -> type.has(Trait.WRITABLE))
                .map(FormatType::word)
                .toList();
    }

    private Stream<String> declared() {
        return project.declaredParameters().stream().map(Parameter::name).filter(name -> !name.isEmpty());
    }

    /** The parameters that name the files which inputs are to read. */
    private Stream<String> paths() {
        return project.operatorsOf(InputFile.class).stream()
                .filter(input -> input.recognition() == InputFile.Recognition.PARAMETER)
                .map(InputFile::pathParameter);
    }

    /** A text parameter may also name the connection. */
    private List<String> connections(Class<? extends Connection> kind) {
        Stream<String> parameters = project.declaredParameters().stream()
                .filter(parameter -> parameter.type() == ParameterType.STRING)
                .map(parameter -> "${" + parameter.name() + "}");
        return Stream.concat(named(connections, kind).stream(), parameters).toList();
    }

    private List<String> columns(String bus) {
        return columns.apply(bus).stream().map(BusColumn::name).toList();
    }
}
