package io.filebus.run.service;

import io.filebus.folder.Folder;
import io.filebus.folder.Mover;
import io.filebus.project.Documents;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.run.Memory;
import io.filebus.run.Site;
import io.filebus.run.pickup.Pickup;
import io.filebus.run.pickup.Pickups;
import io.filebus.security.Caller;
import io.filebus.store.NotFoundException;
import io.filebus.store.Role;
import io.filebus.store.Saved;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs that are started with files that a person hands in. */
@ApplicationScoped
public class Uploads {
    /** Hidden, so that no trigger reads the file as well. */
    private static final String FOLDER = ".uploads/";

    /** A file for an {@code inputFile}. Only the last part of its name is used. */
    public record Upload(String operator, String name, InputStream content) {}

    @Inject
    private Caller caller;

    @Inject
    private Projects projects;

    @Inject
    private Runs runs;

    @Inject
    private Memory memory;

    @Inject
    private Site site;

    /** Puts each file under its operator's folder, and starts a run that reads it. */
    public RunView start(String name, Map<String, JsonValue> given, List<Upload> uploads) throws IOException {
        caller.require(Role.OPERATOR);
        Saved<Project> project = projects.get(name);
        Map<String, JsonValue> values = new HashMap<>(memory.parameters(project));
        values.putAll(given);
        Parameters parameters = Parameters.bind(project.document(), values);
        Map<String, JsonValue> withPaths = new HashMap<>(given);
        for (Upload upload : uploads) {
            InputFile input = Pickups.input(project.document(), upload.operator())
                    .orElseThrow(() -> new NotFoundException("input", upload.operator()));
            String path = keep(upload, new Pickup(name, input, parameters, site));
            withPaths.put(input.pathParameter(), Documents.JSON.createValue(path));
        }
        return runs.start(name, withPaths);
    }

    private static String keep(Upload upload, Pickup pickup) throws IOException {
        String name = Folder.fileName(upload.name().replace('\\', '/'));
        if (name.isBlank() || name.startsWith(".")) {
            throw new InvalidException(
                    "parameters." + pickup.input().pathParameter(), "a hidden file cannot be uploaded");
        }
        Files.createDirectories(pickup.folder().resolve(pickup.start() + FOLDER));
        Path path = Mover.freePath(pickup.folder().resolve(pickup.start() + FOLDER + name), Set.of());
        Files.copy(upload.content(), path);
        return FOLDER + path.getFileName();
    }
}
