package io.filebus.engine.model;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A folder that gets a CSV for each load. */
record FileSink(String name) implements Sink {
    @Override
    public String json() {
        return "'type': 'outputFile', 'connection': '" + name + "', 'fileName': '${name}.csv'";
    }

    @Override
    public void prepare(World world) throws IOException {
        Files.createDirectories(world.root.resolve(name));
    }

    @Override
    public boolean handsOn() {
        return true;
    }

    @Override
    public List<Row> read(World world) throws IOException {
        List<Row> rows = new ArrayList<>();
        try (Stream<Path> files = Files.list(world.root.resolve(name))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".csv")).toList()) {
                Files.readAllLines(file).stream().skip(1).map(Row::parse).forEach(rows::add);
            }
        }
        return rows;
    }
}
