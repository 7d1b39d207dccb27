package io.filebus.service;

import io.filebus.connection.Site;
import io.filebus.fault.Faults;
import io.filebus.folder.Folder;
import io.filebus.folder.Listing;
import io.filebus.project.InvalidException;
import io.filebus.store.ConnectionStore;
import io.filebus.store.Ledger;
import io.filebus.store.ProjectState;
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

    @Inject
    private ConnectionStore connections;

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
            states.put(
                    project,
                    ProjectStates.UPLOADS + connection + "/" + folder,
                    store.now().toString());
        });
    }

    /** Also those of deleted projects. */
    public void round() {
        Instant cutoff = store.now().minus(KEPT);
        for (ProjectState state : states.ofAllProjects(ProjectStates.UPLOADS)) {
            String place = state.name().substring(ProjectStates.UPLOADS.length());
            if (clear(place, cutoff) && Instant.parse(state.content()).isBefore(cutoff)) {
                states.remove(state.project(), state.name());
            }
        }
    }

    /** Says whether there is no more to do there. */
    private boolean clear(String place, Instant cutoff) {
        String[] parts = place.split("/", 2);
        try {
            return clear(site.folder(parts[0]), parts[1], cutoff, this::isAwaited);
        } catch (IOException | InvalidException e) {
            LOG.warning("The old uploads in " + place + " could not be removed: " + Faults.explain(e));
            return connections.find(parts[0]).isEmpty();
        }
    }

    private boolean isAwaited(String location) {
        return ledger.at(location).stream()
                .filter(file -> projects.find(file.project()).isPresent())
                .anyMatch(file -> switch (file.state()) {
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
