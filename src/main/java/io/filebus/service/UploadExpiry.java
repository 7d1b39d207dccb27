package io.filebus.service;

import io.filebus.connection.Site;
import io.filebus.fault.Faults;
import io.filebus.folder.Folder;
import io.filebus.folder.Listing;
import io.filebus.ledger.Saved;
import io.filebus.project.InvalidException;
import io.filebus.project.Project;
import io.filebus.store.Ledger;
import io.filebus.store.ProjectStates;
import io.filebus.store.ProjectStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Predicate;
import java.util.logging.Logger;

/** Removes the uploads that no after-read action has taken away, once nothing waits for them. */
@ApplicationScoped
public class UploadExpiry {
    private static final Logger LOG = Logger.getLogger(UploadExpiry.class.getName());
    private static final Duration KEPT = Duration.ofDays(7);
    /** A project's state names each folder that holds its uploads, so that no other is ever listed. */
    private static final String PLACE = "uploads:";

    @Inject
    private Store store;

    @Inject
    private ProjectStore projects;

    @Inject
    private ProjectStates states;

    @Inject
    private Ledger ledger;

    @Inject
    private Site site;

    /** To be called before a file is put in the folder. */
    void watch(String project, String connection, String folder) {
        store.inTransaction(() -> {
            projects.lock(project);
            states.put(project, PLACE + connection + "/" + folder, store.now().toString());
        });
    }

    public void round() {
        Instant cutoff = store.now().minus(KEPT);
        for (Saved<Project> project : projects.all()) {
            states.under(project.name(), PLACE).forEach((place, lastUpload) -> {
                String[] parts = place.split("/", 2);
                try {
                    if (clear(site.folder(parts[0]), parts[1], cutoff, this::isAwaited)
                            && Instant.parse(lastUpload).isBefore(cutoff)) {
                        store.inTransaction(() -> states.remove(project.name(), PLACE + place));
                    }
                } catch (IOException | InvalidException e) {
                    LOG.warning("The old uploads in " + place + " could not be removed: " + Faults.explain(e));
                }
            });
        }
    }

    private boolean isAwaited(String location) {
        return ledger.at(location).stream().anyMatch(file -> switch (file.state()) {
            case WAITING, LOADING, HELD, REFUSED -> true;
            case LOADED, SKIPPED, WITHDRAWN -> false;
        });
    }

    /** Deletes the files from before the cutoff whose locations are not awaited, and says whether none is left. */
    static boolean clear(Folder base, String folder, Instant cutoff, Predicate<String> awaited) throws IOException {
        if (Files.notExists(base.resolve(folder))) {
            return true;
        }
        boolean empty = true;
        for (var file : Listing.of(base, folder, subfolder -> false).entrySet()) {
            if (file.getValue().modified().isBefore(cutoff) && !awaited.test(file.getKey())) {
                Files.deleteIfExists(base.resolve(file.getKey()));
            } else {
                empty = false;
            }
        }
        return empty;
    }
}
