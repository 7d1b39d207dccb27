package io.filebus.operator;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Portion;
import io.filebus.bus.Reject;
import io.filebus.bus.Values;
import io.filebus.database.LoadId;
import io.filebus.database.Targets;
import io.filebus.folder.NameLock;
import io.filebus.output.Destinations;
import io.filebus.output.LoadOutputs;
import io.filebus.output.Output;
import io.filebus.output.Placement;
import io.filebus.project.Casts;
import io.filebus.project.Documents;
import io.filebus.project.OutputQueue;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.testing.Database;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs projects as the server does, against one database and one folder. JSON is written with ' for ". */
public final class Rig implements Destinations {
    private static final String INPUT = "{'name': 'in', 'type': 'inputFile', 'connection': 'inbox'}";

    private final Database database;
    private final Path folder;
    private List<String> dropped = List.of();

    public Rig(Database database, Path folder) {
        this.database = database;
        this.folder = folder;
    }

    /** A ~ stands for a quote in an expression or in SQL. */
    public static Project project(String json) {
        return Documents.read(json.replace('\'', '"').replace('~', '\''), Project.class);
    }

    /** A project of an input called {@code in} and these operators. */
    public static Project of(String operators) {
        return project("{'operators': [" + INPUT + ", " + operators + "]}");
    }

    /** A project that loads its input into the table {@code t}. */
    public static Project table(String settings) {
        return of("{'name': 'load', 'type': 'outputTable', 'from': 'in', 'connection': 'db', 'table': 't'" + settings
                + "}");
    }

    /** Columns as {@code id Integer, name String}, and rows as {@code 1|Ann}, from line 2. An empty cell is null. */
    public static Block block(String columns, String... rows) {
        List<BusColumn> typed = Stream.of(columns.split(", "))
                .map(column -> new BusColumn(
                        column.substring(0, column.lastIndexOf(' ')),
                        Stream.of(ColumnType.values())
                                .filter(type -> column.endsWith(" " + type.word()))
                                .findFirst()
                                .orElseThrow()))
                .toList();
        List<List<Object>> values = new ArrayList<>();
        for (String row : rows) {
            String[] cells = row.split("\\|", -1);
            values.add(IntStream.range(0, cells.length)
                    .mapToObj(at -> cells[at].isEmpty()
                            ? null
                            : Casts.exact(cells[at], typed.get(at).type()))
                    .toList());
        }
        return Block.of(typed, "a.csv", 2, values);
    }

    public static List<String> rows(Block block) {
        return block.rows().stream()
                .map(row -> row.stream()
                        .map(value -> value == null ? "" : Values.text(value))
                        .collect(Collectors.joining("|")))
                .toList();
    }

    public static List<String> delivered(Processed processed, String output) {
        return processed.deliveries().stream()
                .filter(delivery -> delivery.output().name().equals(output))
                .flatMap(delivery -> rows(delivery.block()).stream())
                .toList();
    }

    public static Pipeline apart(Project project, Block block) {
        return Pipeline.open(
                Graph.of(project).flows().getFirst(), block.columns(), List.of(), Parameters.bind(project, Map.of()));
    }

    public static Processed process(Project project, Block block) {
        try (Pipeline pipeline = apart(project, block)) {
            return pipeline.process(new Portion(block, List.of()));
        }
    }

    public static LoadId newLoad() {
        return new LoadId(UUID.randomUUID(), "orders", "a.csv");
    }

    /** Loads and commits the good rows, and returns the bad ones. */
    public List<Reject> load(Project project, Block... blocks) throws SQLException, IOException {
        try (var targets = new Targets(this, "test")) {
            LoadId load = newLoad();
            List<Reject> rejects = write(targets, load, project, blocks);
            targets.flush();
            for (String connection : Output.databases(outputs(project))) {
                targets.commit(connection, List.of(load), 1);
            }
            return rejects;
        }
    }

    private List<Output> outputs(Project project) {
        return Output.of(Graph.of(project).flows().getFirst(), Parameters.bind(project, Map.of()), this);
    }

    public List<Reject> write(Targets targets, LoadId load, Project project, Block... blocks)
            throws SQLException, IOException {
        List<Output> outputs = outputs(project);
        List<Reject> rejects = new ArrayList<>();
        try (var pipeline = apart(project, blocks[0])) {
            for (Output output : outputs) {
                output.check(targets, pipeline.outputColumns().get(output.name()))
                        .ifPresent(check -> pipeline.fit(output.name(), check));
            }
            var writers = new LoadOutputs(outputs, pipeline.outputColumns(), targets, load, Placement.last());
            writers.begin(Map.of(), connection -> true);
            for (Block block : blocks) {
                Processed processed = pipeline.process(new Portion(block, List.of()));
                rejects.addAll(processed.rejects());
                for (Delivery delivery : processed.deliveries()) {
                    String name = delivery.output().name();
                    writers.write(
                            outputs.stream()
                                    .filter(output -> output.name().equals(name))
                                    .findAny()
                                    .orElseThrow(),
                            delivery.block());
                }
            }
            dropped = writers.finish();
        }
        return rejects;
    }

    /** What the last load's tables said of rows that they left out. */
    public List<String> dropped() {
        return dropped;
    }

    /** On the connection {@code db}. */
    public static void commit(Targets targets, long epoch, LoadId... loads) throws SQLException {
        targets.commit("db", List.of(loads), epoch);
    }

    @Override
    public void send(OutputQueue output, Block block, LoadId load, long firstRow, Parameters parameters) {
        throw new UnsupportedOperationException("There is no broker.");
    }

    @Override
    public Connection database(String connection) throws SQLException {
        return database.connect();
    }

    @Override
    public Path path(String connection, String relative) {
        return folder.resolve(relative);
    }

    @Override
    public NameLock nameLock() {
        return (name, rename) -> rename.run();
    }
}
