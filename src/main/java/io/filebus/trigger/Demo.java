package io.filebus.trigger;

import io.filebus.connection.Site;
import io.filebus.home.Node;
import io.filebus.project.Connection;
import io.filebus.project.Documents;
import io.filebus.project.Project;
import io.filebus.store.ConnectionStore;
import io.filebus.store.ProjectStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Installs the examples that are packed in the jar, each once. An example is a folder with {@code project.json}, sample
 * files in {@code files}, and any connections in {@code connections}; it also gets a folder connection of its own name.
 */
@ApplicationScoped
public class Demo {
    private static final String FIRST = "orders";
    private static final String AUTHOR = "demo";

    @Inject
    private Store store;

    @Inject
    private Site site;

    @Inject
    private ConnectionStore connections;

    @Inject
    private ProjectStore projects;

    public void install(Node node) {
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(
                Node.class.getProtectionDomain().getCodeSource().getLocation().toURI()))) {
            for (Path example : children(jar.getPath("examples"))) {
                String name = String.valueOf(example.getFileName());
                if (Files.exists(example.resolve("project.json"))
                        && store.fromTransaction(
                                () -> projects.lockIfThere(name).isEmpty())) {
                    install(name, example);
                }
            }
            if (connections.find(FIRST).isPresent()) {
                node.announce("Drop CSV files in " + site.folder(FIRST).base());
            }
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException("The examples cannot be installed: " + e, e);
        }
    }

    private void install(String name, Path example) throws IOException {
        var folder = new Connection.Folder(name, null, null);
        Path base = Files.createDirectories(site.folder(folder).base());
        saveIfNew(name, folder);
        for (Path file : children(example.resolve("connections"))) {
            String document = Files.readString(file)
                    .replace(
                            "@folder@",
                            Documents.JSON
                                    .createValue(base.toString())
                                    .toString()
                                    .replace("\"", ""));
            saveIfNew(
                    String.valueOf(file.getFileName()).replace(".json", ""),
                    Documents.read(document, Connection.class));
        }
        for (Path sample : children(example.resolve("files"))) {
            Path copy = base.resolve(String.valueOf(sample.getFileName()));
            if (Files.notExists(copy)) {
                Files.copy(sample, copy);
            }
        }
        projects.save(name, Documents.read(Files.readString(example.resolve("project.json")), Project.class), AUTHOR);
    }

    private void saveIfNew(String name, Connection connection) {
        if (connections.find(name).isEmpty()) {
            connections.save(name, connection, AUTHOR);
        }
    }

    private static List<Path> children(Path folder) throws IOException {
        if (Files.notExists(folder)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        }
    }
}
