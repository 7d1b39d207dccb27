package io.filebus.cli;

import io.filebus.folder.Folder;
import io.filebus.home.FileNames;
import io.filebus.project.Documents;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code filebus export}. */
@Command(
        name = "export",
        description = "Writes a server's connections and projects to a folder, a file each, without secrets.")
final class ExportCommand implements Callable<Integer> {
    @Mixin
    private Client client;

    @Parameters(index = "0", paramLabel = "DIR", description = "Gets connections/NAME.json and projects/NAME.json.")
    private Path folder;

    @Parameters(
            index = "1..*",
            paramLabel = "PROJECT",
            description = "Only these, with the connections that they name.")
    private List<String> wanted = new ArrayList<>();

    @Override
    public Integer call() {
        try {
            Map<String, JsonObject> projects = documents("projects");
            Map<String, JsonObject> connections = documents("connections");
            for (String name : wanted) {
                if (!projects.containsKey(name)) {
                    throw new Client.Failure(Console.WRONG_USAGE, "There is no project " + name + ".");
                }
            }
            if (!wanted.isEmpty()) {
                projects.keySet().retainAll(wanted);
                connections
                        .keySet()
                        .retainAll(projects.values().stream()
                                .flatMap(ExportCommand::connections)
                                .toList());
            }
            write("connections", connections);
            write("projects", projects);
            return 0;
        } catch (Client.Failure e) {
            return e.report();
        } catch (IOException | InvalidPathException e) {
            Console.tell("Cannot write in " + folder + ": "
                    + (e instanceof IOException io ? Folder.explain(io) : FileNames.explain((InvalidPathException) e)));
            return Console.REFUSED;
        }
    }

    private Map<String, JsonObject> documents(String kind) throws Client.Failure {
        Map<String, JsonObject> documents = new TreeMap<>();
        for (JsonObject listed :
                client.call("GET", "/" + kind, "").json().asJsonArray().getValuesAs(JsonObject.class)) {
            documents.put(
                    listed.getString("name"),
                    Documents.JSON
                            .createObjectBuilder(listed)
                            .remove("name")
                            .remove("version")
                            .build());
        }
        return documents;
    }

    private static Stream<String> connections(JsonObject project) {
        return Stream.of("operators", "triggers")
                .flatMap(key -> project.getOrDefault(key, JsonValue.EMPTY_JSON_ARRAY).asJsonArray().stream())
                .map(part -> part.asJsonObject().getString("connection", ""));
    }

    private void write(String kind, Map<String, JsonObject> documents) throws IOException {
        Path place = Files.createDirectories(folder.resolve(kind));
        for (var document : documents.entrySet()) {
            Path file = place.resolve(Path.of(document.getKey() + ".json").getFileName());
            Files.writeString(file, Documents.pretty(document.getValue()).strip() + "\n");
            Console.say(file.toString());
        }
        if (wanted.isEmpty()) {
            ImportCommand.jsonFiles(place).stream()
                    .filter(file -> !documents.containsKey(ImportCommand.name(file)))
                    .forEach(file -> Console.tell(file + " is not on the server, and was left as it is."));
        }
    }
}
