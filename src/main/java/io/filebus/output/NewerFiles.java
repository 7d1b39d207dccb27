package io.filebus.output;

import io.filebus.bus.Block;
import io.filebus.database.TargetTable;
import io.filebus.database.Targets;
import io.filebus.folder.Digests;
import io.filebus.read.Keys;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.IOUtils;

/** The standing files that follow a load in the feed's order, oldest first. The loads of a group share what is found. */
public final class NewerFiles implements Closeable {
    /** A file, and its output that wrote to some table. */
    record Writer(StandingFile file, TableOutput output) {}

    /** The files that wrote to one table. */
    record InTable(List<Writer> writers, Optional<StandingFile> replacer) {}

    private final List<StandingFile> files;
    private final Map<List<Object>, InTable> tables = new HashMap<>();
    private final Map<List<Writer>, Keys> keys = new HashMap<>();

    public NewerFiles(List<StandingFile> files) {
        this.files = files;
    }

    Optional<StandingFile> oldest() {
        return files.stream().findFirst();
    }

    InTable in(TableOutput own, Targets targets) throws SQLException {
        List<Object> table = List.of(own.database(), own.table(targets).identity());
        InTable found = tables.get(table);
        if (found == null) {
            List<Writer> writers = new ArrayList<>();
            for (StandingFile file : files) {
                for (Output output : file.outputs()) {
                    if (own.sharesTable(targets, output)) {
                        writers.add(new Writer(file, (TableOutput) output));
                    }
                }
            }
            found = new InTable(
                    writers,
                    writers.reversed().stream()
                            .filter(writer -> writer.output().can(Output.Ability.REPLACE))
                            .map(Writer::file)
                            .findFirst());
            tables.put(table, found);
        }
        return found;
    }

    /** Reads the files again. Each key comes with the {@link #digest} of the first row that has it. */
    Keys keysOf(List<Writer> writers, Targets targets) throws IOException, SQLException {
        Keys known = keys.get(writers);
        if (known != null) {
            return known;
        }
        var found = new Keys();
        keys.put(writers, found);
        try {
            for (Writer writer : writers) {
                TargetTable table = writer.output().table(targets);
                writer.file().read(writer.output(), targets, (block, columns) -> {
                    int[] key = table.map(columns).keyPositions();
                    for (int row = 0; row < block.size(); row++) {
                        String text = block.key(row, key);
                        if (found.line(text) == null) {
                            found.add(text, digest(block, row));
                        }
                    }
                });
            }
        } catch (IOException | SQLException | RuntimeException e) {
            keys.remove(writers);
            found.close();
            throw e;
        }
        return found;
    }

    static long digest(Block block, int row) {
        return Long.parseUnsignedLong(Digests.of(block.key(row)), 0, 16, 16);
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(keys.values().toArray(Closeable[]::new));
    }
}
