package io.filebus.service;

import io.filebus.connection.Site;
import io.filebus.folder.Digests;
import io.filebus.folder.Folder;
import io.filebus.folder.Mover;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.NotFoundException;
import io.filebus.ledger.Saved;
import io.filebus.project.Documents;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.run.Memory;
import io.filebus.run.pickup.Pickup;
import io.filebus.run.pickup.Pickups;
import io.filebus.security.Caller;
import io.filebus.store.Ledger;
import io.filebus.store.Role;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Runs that are started with files that a person hands in. */
@ApplicationScoped
public class Uploads {
    /** Hidden, so that no trigger reads the file as well. */
    private static final String FOLDER = ".uploads/";

    /**
     * A file for an {@code inputFile}. Only the last part of its name is used.
     *
     * @param waiver {@code ANYWAY} if it is to be read even where the same bytes are loaded
     */
    public record Upload(String operator, String name, InputStream content, LedgerFile.Waiver waiver) {}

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

    @Inject
    private Ledger ledger;

    @Inject
    private UploadExpiry expiry;

    /** Puts each file under its operator's folder, and starts a run that reads it. */
    public RunView start(String name, Map<String, JsonValue> given, List<Upload> uploads) throws IOException {
        caller.require(Role.OPERATOR);
        Saved<Project> project = projects.get(name);
        Parameters parameters = memory.bind(project, given);
        Map<String, JsonValue> withPaths = new HashMap<>(given);
        List<Path> unwanted = new ArrayList<>();
        try {
            for (Upload upload : uploads) {
                InputFile input = Pickups.input(project.document(), upload.operator())
                        .orElseThrow(() -> new NotFoundException("input", upload.operator()));
                var pickup = new Pickup(name, input, parameters, site);
                Path path = place(upload, pickup);
                expiry.watch(name, parameters.fill(input.connection()), pickup.start() + FOLDER);
                long size = Files.copy(upload.content(), path);
                unwanted.add(path);
                if (upload.waiver() != LedgerFile.Waiver.ANYWAY && input.duplicates() != InputFile.Duplicates.LOAD) {
                    checkIsNew(pickup, Digests.of(path, size));
                }
                withPaths.put(input.pathParameter(), Documents.JSON.createValue(FOLDER + path.getFileName()));
            }
            RunView run = runs.start(name, withPaths);
            unwanted.clear();
            return run;
        } finally {
            for (Path path : unwanted) {
                Files.deleteIfExists(path);
            }
        }
    }

    private static Path place(Upload upload, Pickup pickup) throws IOException {
        String name = Folder.fileName(upload.name().replace('\\', '/'));
        if (name.isBlank() || name.startsWith(".")) {
            throw invalid(pickup, "a hidden file cannot be uploaded");
        }
        Files.createDirectories(pickup.folder().resolve(pickup.start() + FOLDER));
        return Mover.freePath(pickup.folder().resolve(pickup.start() + FOLDER + name), Set.of());
    }

    private void checkIsNew(Pickup pickup, String digest) {
        List<LedgerFile> same = ledger.loadedWith(pickup.feed(), List.of(digest));
        if (!same.isEmpty()) {
            throw invalid(
                    pickup,
                    "run " + same.getFirst().run() + " has loaded the same bytes, as "
                            + Folder.fileName(same.getFirst().name())
                            + ". Choose Load anyway to have their rows again.");
        }
    }

    private static InvalidException invalid(Pickup pickup, String message) {
        return new InvalidException("parameters." + pickup.input().pathParameter(), message);
    }
}
