package io.filebus.service;

import io.filebus.engine.Engine;
import io.filebus.engine.FileActions;
import io.filebus.folder.Digests;
import io.filebus.folder.Folder;
import io.filebus.folder.Mover;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.pickup.Pickup;
import io.filebus.pickup.Pickups;
import io.filebus.project.Documents;
import io.filebus.project.InputFile;
import io.filebus.project.InputFile.Recognition;
import io.filebus.project.InvalidException;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.security.Caller;
import io.filebus.store.Ledger;
import io.filebus.store.Role;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Runs that a person starts with files: uploaded ones, and ones named by their paths. */
@ApplicationScoped
public class Uploads {
    /** A file for an {@code inputFile}. Only the last part of its name is used. */
    public record Upload(String operator, String name, InputStream content) {}

    private final Caller caller;
    private final Projects projects;
    private final Runs runs;
    private final ProjectMemory memory;
    private final Pickups pickups;
    private final Ledger ledger;
    private final UploadExpiry expiry;
    private final FileActions actions;

    @Inject
    Uploads(
            Caller caller,
            Projects projects,
            Runs runs,
            ProjectMemory memory,
            Pickups pickups,
            Ledger ledger,
            UploadExpiry expiry,
            Engine engine) {
        this.actions = engine.actions();
        this.caller = caller;
        this.projects = projects;
        this.runs = runs;
        this.memory = memory;
        this.pickups = pickups;
        this.ledger = ledger;
        this.expiry = expiry;
    }

    /**
     * Puts each upload under its input's folder, and starts a run that reads it as if it had been dropped there.
     *
     * @param anyway the inputs whose file is to be read even where the same bytes are loaded
     */
    public RunView start(String name, Map<String, JsonValue> given, List<Upload> uploads, Set<String> anyway)
            throws IOException {
        caller.require(Role.OPERATOR);
        Saved<Project> project = projects.get(name);
        Parameters parameters = memory.bind(project, given);
        Map<String, JsonValue> withPaths = new HashMap<>(given);
        Map<String, Run.HandedIn> files = new HashMap<>();
        List<Path> unwanted = new ArrayList<>();
        try {
            for (InputFile input : project.document().operatorsOf(InputFile.class)) {
                Optional<Upload> upload = uploads.stream()
                        .filter(each -> each.operator().equals(input.name()))
                        .findAny();
                boolean forced = anyway.contains(input.name());
                if (upload.isPresent()) {
                    Pickup pickup = pickups.of(name, input, parameters);
                    String fileName = fileName(upload.get(), pickup);
                    Path path = save(upload.get(), fileName, pickup, unwanted);
                    checkIsNew(project, pickup, pickup.start() + fileName, path, forced);
                    withPaths.put(
                            input.pathParameter(), Documents.JSON.createValue(Pickup.UPLOADS + path.getFileName()));
                    files.put(input.name(), new Run.HandedIn(pickup.start() + fileName, forced));
                } else if (given.get(input.pathParameter()) instanceof JsonString typed
                        && !typed.getString().isBlank()) {
                    Pickup pickup = pickups.of(name, input, parameters);
                    String location = pickup.locate(typed.getString());
                    checkIsNew(
                            project,
                            pickup,
                            ledger.at(location).stream()
                                    .filter(known -> known.feed().equals(pickup.feed()))
                                    .map(LedgerFile::name)
                                    .findAny()
                                    .orElse(location),
                            pickup.folder().resolve(location),
                            forced || input.recognition() == Recognition.PARAMETER);
                    files.put(input.name(), new Run.HandedIn(null, forced));
                }
            }
            RunView run = runs.start(name, withPaths, new Run.Wishes(null, null, false, files));
            unwanted.clear();
            return run;
        } finally {
            for (Path path : unwanted) {
                Files.deleteIfExists(path);
            }
        }
    }

    private static String fileName(Upload upload, Pickup pickup) {
        String name = Folder.fileName(upload.name().replace('\\', '/'));
        if (name.isBlank() || name.startsWith(".")) {
            throw invalid(pickup, "a hidden file cannot be uploaded");
        }
        return name;
    }

    private Path save(Upload upload, String fileName, Pickup pickup, List<Path> written) throws IOException {
        Files.createDirectories(pickup.folder().resolve(pickup.start() + Pickup.UPLOADS));
        expiry.watch(pickup.feed().project(), pickup.connection(), pickup.start() + Pickup.UPLOADS);
        Path path = Mover.freePath(pickup.folder().resolve(pickup.start() + Pickup.UPLOADS + fileName), Set.of());
        Files.copy(upload.content(), path);
        written.add(path);
        return path;
    }

    /** Tells the person in the form, where the ledger would skip or hold the file a moment later. */
    private void checkIsNew(Saved<Project> project, Pickup pickup, String name, Path path, boolean waived)
            throws IOException {
        if (waived || !Files.isRegularFile(path)) {
            return;
        }
        actions.repeated(project, pickup, name, Digests.of(path, Files.size(path)))
                .ifPresent(file -> {
                    throw invalid(
                            pickup,
                            "run " + file.run() + " has loaded the same bytes, as " + Folder.fileName(file.name())
                                    + ". Choose Load anyway to have their rows again.");
                });
    }

    private static InvalidException invalid(Pickup pickup, String message) {
        return new InvalidException("parameters." + pickup.input().pathParameter(), message);
    }
}
