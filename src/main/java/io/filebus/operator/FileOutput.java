package io.filebus.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.database.LoadId;
import io.filebus.folder.Mover;
import io.filebus.folder.NameLock;
import io.filebus.project.OutputFile;
import io.filebus.project.Parameters;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Publishes the staged rows of an {@code outputFile}, once however often it is killed and called again.
 *
 * <p>All files are first written as hidden drafts, and the journal notes that they are whole. From then on nothing is
 * written again: a draft that is still there gets its name, and one that is gone has had it. So it does not matter
 * whether a published file has been taken away meanwhile.
 */
public final class FileOutput {

    private final Path folder;
    private final String stem;
    private long count;

    private FileOutput(Path folder, OutputFile output, LoadId load) {
        this.folder = folder;
        this.stem = ".filebus-" + UUID.nameUUIDFromBytes((load.id() + output.name()).getBytes(UTF_8));
    }

    /**
     * Returns once the files have their names. The blocks are gone through up to twice.
     *
     * @param columns those of the blocks
     */
    public static void publish(
            OutputFile output,
            List<BusColumn> columns,
            Iterable<Block> blocks,
            LoadId load,
            Parameters parameters,
            Map<String, Object> variables,
            Surroundings surroundings,
            Journal journal)
            throws IOException {
        FileShape shape = FileShape.of(output, columns);
        String connection = parameters.fill(output.connection());
        String drafted = journal.read();
        // The note keeps the folder, whose name may hold a date, and starts with a dot so that it is never empty.
        String place =
                drafted != null ? drafted : "./" + parameters.fill(requireNonNullElse(output.folder(), ""), variables);
        Path folder = surroundings.path(connection, place);
        if (drafted == null) {
            Files.createDirectories(folder);
            var drafts = new FileOutput(folder, output, load);
            shape.files(blocks, (own, content) -> drafts.writeNext(content));
            Mover.force(folder);
            journal.write(place);
        } else if (!Files.isDirectory(folder)) {
            throw new IOException(
                    "The folder " + folder + " is gone, so it is unknown whether its files were published");
        }
        var drafts = new FileOutput(folder, output, load);
        shape.files(blocks, (own, content) -> {
            Map<String, Object> all = new HashMap<>(variables);
            all.putAll(own);
            drafts.nameNext(
                    surroundings.path(connection, place + "/" + parameters.fill(output.fileName(), all)),
                    surroundings.nameLock());
        });
        Mover.force(folder);
    }

    /** Fails now, while a load can still fail, if the parameters give no name or a forbidden one. */
    public static void checkPlace(OutputFile output, Parameters parameters, Surroundings surroundings)
            throws IOException {
        Map<String, Object> samples = new HashMap<>();
        Parameters.VARIABLES.forEach(
                name -> samples.put(name, name.equals("date") ? Instant.EPOCH.atZone(ZoneOffset.UTC) : name));
        String place = "./" + requireNonNullElse(output.folder(), "") + "/" + output.fileName();
        surroundings.path(parameters.fill(output.connection()), parameters.fill(place, samples));
    }

    private Path next() {
        return folder.resolve(stem + "-" + ++count + ".part");
    }

    private void writeNext(FileShape.Content content) throws IOException {
        Path draft = next();
        Files.deleteIfExists(draft);
        try (var out = new BufferedOutputStream(Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW))) {
            content.writeTo(out);
        }
        Mover.force(draft);
    }

    private void nameNext(Path wanted, NameLock lock) throws IOException {
        Path draft = next();
        if (!Files.notExists(draft)) {
            Mover.moveToFree(draft, wanted, lock);
        }
    }
}
