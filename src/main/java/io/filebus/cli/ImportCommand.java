package io.filebus.cli;

import io.filebus.project.Connection;
import io.filebus.project.Documents;
import io.filebus.project.InvalidException;
import io.filebus.project.Project;
import io.filebus.project.Sftp;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code filebus import}. */
@Command(
        name = "import",
        description = {
            "Saves connections and then projects on a server, each under its file's name. What is unchanged gets no new version.",
            "A connection's password is taken from FILEBUS_PASSWORD_<NAME> if that is set."
        },
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {
            "0:all are on the server",
            "1:some were refused",
            "2:wrong usage",
            "4:no server, or no permission"
        })
final class ImportCommand implements Callable<Integer> {
    private record Item(Path file, String kind, JsonObject document) {}

    @Mixin
    private Client client;

    @Option(
            names = "--fresh",
            description =
                    "A project that is new under a deleted one's name starts clean: that one's rows, files and kept"
                            + " values are deleted, not taken over.")
    private boolean fresh;

    @Parameters(paramLabel = "PATH", arity = "1..*", description = "Documents, or folders as export writes them.")
    private List<Path> paths;

    private int status;

    @Override
    public Integer call() {
        try {
            client.check();
            List<Item> items = new ArrayList<>();
            for (Path file : files()) {
                read(file).ifPresent(items::add);
            }
            if (status != 0) {
                throw new Client.Failure(status, "Nothing was imported.");
            }
            items.sort(Comparator.comparing(Item::kind));
            for (Item item : items) {
                saveOrTell(item);
            }
            return status;
        } catch (Client.Failure e) {
            return e.report();
        }
    }

    private List<Path> files() throws Client.Failure {
        List<Path> files = new ArrayList<>();
        for (Path path : paths) {
            int before = files.size();
            try {
                for (String part : List.of("", "connections", "projects")) {
                    files.addAll(jsonFiles(path.resolve(part)));
                }
            } catch (IOException e) {
                throw new Client.Failure(Console.REFUSED, path + ": " + Console.reason(e));
            }
            if (Files.isRegularFile(path)) {
                files.add(path);
            } else if (files.size() == before) {
                throw new Client.Failure(Console.WRONG_USAGE, path + " is neither a document nor a folder with one.");
            }
        }
        return files;
    }

    static List<Path> jsonFiles(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.filter(file -> String.valueOf(file.getFileName()).matches("(?i)[^.].*\\.json"))
                    .sorted()
                    .toList();
        }
    }

    static String name(Path file) {
        return FilenameUtils.removeExtension(String.valueOf(file.getFileName()));
    }

    /** The document in the form in which the server gives it back. */
    private Optional<Item> read(Path file) {
        try {
            JsonValue json = Documents.parse(Files.readString(file));
            boolean connection = json instanceof JsonObject object && object.containsKey("type");
            Object document = connection
                    ? withPassword(name(file), Documents.read(json, Connection.class))
                    : Documents.read(json, Project.class);
            return Optional.of(new Item(
                    file,
                    connection ? "connection" : "project",
                    Documents.tree(document).asJsonObject()));
        } catch (IOException e) {
            refuse(file, e instanceof CharacterCodingException ? "Expected UTF-8." : Console.reason(e));
        } catch (InvalidException e) {
            refuse(file, e.getMessage());
        }
        return Optional.empty();
    }

    private static String variable(String connection) {
        return "PASSWORD_" + connection.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", "_");
    }

    private Connection withPassword(String name, Connection connection) {
        String password = client.environment().get(variable(name)).orElse(null);
        return password == null
                ? connection
                : switch (connection) {
                    case Connection.Database database ->
                        new Connection.Database(database.url(), database.user(), password);
                    case Connection.Queue queue -> new Connection.Queue(queue.url(), queue.user(), password);
                    case Connection.Folder(String path, String hint, Sftp sftp) ->
                        sftp == null ? connection : new Connection.Folder(path, hint, sftp.withPassword(password));
                };
    }

    private void saveOrTell(Item item) throws Client.Failure {
        try {
            save(item);
        } catch (Client.Failure e) {
            if (e.status != Console.WRONG_USAGE) {
                throw e;
            }
            refuse(item.file(), e.getMessage());
        }
    }

    private void save(Item item) throws Client.Failure {
        String name = name(item.file());
        String path = "/" + item.kind() + "s/" + Client.segment(name);
        Optional<Client.Answer> before = client.find(path);
        String query = "?import=true" + (fresh && item.kind().equals("project") ? "&fresh=true" : "");
        Client.Answer after = before.isPresent() && before.get().json().equals(item.document())
                ? before.get()
                : client.call("PUT", path + query, item.document().toString());
        boolean same = before.equals(Optional.of(after));
        Console.say(item.kind() + " " + name + ": " + (same ? "unchanged" : before.isEmpty() ? "created" : "updated")
                + ", version " + after.version());
        if (after.json().asJsonObject().get("notice") instanceof JsonString notice) {
            Console.tell(
                    notice.getString() + (fresh ? "" : " For a clean start, delete it and import it with --fresh."));
        }
        JsonObject login = item.document().getOrDefault("sftp", item.document()).asJsonObject();
        if (!same && login.containsKey("user") && !login.containsKey("password") && !login.containsKey("privateKey")) {
            Console.tell("The connection " + name
                    + " now has no password. If it needs one, enter it on the server, or set FILEBUS_" + variable(name)
                    + " and import again.");
        }
    }

    private void refuse(Path file, @Nullable String why) {
        Console.tell(file + ": " + why);
        status = Console.REFUSED;
    }
}
