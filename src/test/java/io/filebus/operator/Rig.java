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
import io.filebus.project.Casts;
import io.filebus.project.Documents;
import io.filebus.project.OutputTable;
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
public final class Rig implements Surroundings {
    private static final String INPUT = "{'name': 'in', 'type': 'inputFile', 'connection': 'inbox'}";

    private final Database database;
    private final Path folder;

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
        return Pipeline.apart(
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
            List<Reject> rejects = write(targets, newLoad(), project, blocks);
            commit(targets, 1);
            return rejects;
        }
    }

    public static List<Reject> write(Targets targets, LoadId load, Project project, Block... blocks)
            throws SQLException, IOException {
        Flow flow = Graph.of(project).flows().getFirst();
        List<Reject> rejects = new ArrayList<>();
        try (var pipeline = Pipeline.open(
                flow, blocks[0].columns(), List.of(), Parameters.bind(project, Map.of()), load, targets)) {
            for (Block block : blocks) {
                Processed processed = pipeline.process(new Portion(block, List.of()));
                rejects.addAll(processed.rejects());
                for (Delivery delivery : processed.deliveries()) {
                    if (delivery.output() instanceof OutputTable table) {
                        targets.write(load, table, delivery.block());
                    }
                }
            }
        }
        targets.verify(load);
        return rejects;
    }

    public static void commit(Targets targets, long epoch) throws SQLException {
        targets.flush();
        for (String connection : targets.connections()) {
            targets.commit(connection, epoch);
        }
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
