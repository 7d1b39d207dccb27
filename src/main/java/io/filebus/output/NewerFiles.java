package io.filebus.output;

import io.filebus.bus.Block;
import io.filebus.database.TargetTable;
import io.filebus.database.Targets;
import io.filebus.folder.Digests;
import io.filebus.project.OutputTable.Mode;
import io.filebus.read.Keys;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The standing files that follow a load in the feed's order, oldest first. The loads of a group share what is found. */
public final class NewerFiles implements Closeable {
    /** A file, and its output that wrote to some table. It does not keep the file in memory. */
    static final class Writer {
        private final Supplier<StandingFile> file;
        private final Supplier<TableOutput> output;

        Writer(Supplier<StandingFile> file, Supplier<TableOutput> output) {
            this.file = file;
            this.output = output;
        }

        StandingFile file() {
            return file.get();
        }

        TableOutput output() {
            return output.get();
        }
    }

    /** What the files did to one table. Each question is answered once, when it is asked. */
    final class InTable {
        private final TableOutput own;
        private final Targets targets;
        private @Nullable List<Writer> writers;
        private @Nullable List<Writer> lastReplacer;

        private InTable(TableOutput own, Targets targets) {
            this.own = own;
            this.targets = targets;
        }

        /** Oldest first. */
        List<Writer> writers() throws SQLException {
            if (writers == null) {
                List<Writer> found = new ArrayList<>();
                for (int at = 0; at < files.size(); at++) {
                    found.addAll(writersOf(at));
                }
                writers = found;
            }
            return writers;
        }

        List<Writer> writers(Mode mode) throws SQLException {
            return mayHaveUsed(mode)
                    ? writers().stream()
                            .filter(writer -> writer.output().mode() == mode)
                            .toList()
                    : List.of();
        }

        /** The newest file that replaced all rows. */
        Optional<StandingFile> replacer() throws SQLException {
            if (lastReplacer == null) {
                List<Writer> found = List.of();
                for (int at = mayHaveUsed(Mode.REPLACE) ? files.size() - 1 : -1; at >= 0 && found.isEmpty(); at--) {
                    found = writersOf(at).stream()
                            .filter(writer -> writer.output().mode() == Mode.REPLACE)
                            .toList();
                }
                lastReplacer = found;
            }
            return lastReplacer.stream().findFirst().map(Writer::file);
        }

        private List<Writer> writersOf(int at) throws SQLException {
            List<Writer> found = new ArrayList<>();
            List<Output> outputs = files.get(at).outputs();
            for (int each = 0; each < outputs.size(); each++) {
                int place = each;
                if (own.sharesTable(targets, outputs.get(place))) {
                    found.add(new Writer(() -> files.get(at), () ->
                            (TableOutput) files.get(at).outputs().get(place)));
                }
            }
            return found;
        }
    }

    private final List<StandingFile> files;
    private final Supplier<Set<Mode>> modes;
    private final Map<List<Object>, InTable> tables = new HashMap<>();
    private final Map<List<Writer>, Keys> keys = new HashMap<>();
    private @Nullable Set<Mode> knownModes;

    /** {@code modes} gives all table modes that the files can have been loaded with. */
    public NewerFiles(List<StandingFile> files, Supplier<Set<Mode>> modes) {
        this.files = files;
        this.modes = modes;
    }

    public boolean isEmpty() {
        return files.isEmpty();
    }

    Optional<StandingFile> oldest() {
        return files.stream().findFirst();
    }

    private boolean mayHaveUsed(Mode mode) {
        if (knownModes == null) {
            knownModes = files.isEmpty() ? Set.of() : modes.get();
        }
        return knownModes.contains(mode);
    }

    InTable in(TableOutput own, Targets targets) throws SQLException {
        return tables.computeIfAbsent(
                List.of(targets, own.database(), own.table(targets).identity()), table -> new InTable(own, targets));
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
