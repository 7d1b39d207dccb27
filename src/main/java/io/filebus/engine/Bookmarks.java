package io.filebus.engine;

import io.filebus.ledger.FileCause;
import io.filebus.ledger.FileEvent;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Saved;
import io.filebus.ledger.Storage;
import io.filebus.ledger.Waiver;
import io.filebus.pickup.FeedOrder;
import io.filebus.pickup.FolderScanner;
import io.filebus.pickup.Pickup;
import io.filebus.pickup.Pickups;
import io.filebus.project.InputFile;
import io.filebus.project.Project;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Moves the bookmark of an input. The ledger backs it, so this changes the records of the files in its folder. */
public final class Bookmarks {
    private final Ports ports;
    private final ProjectMemory memory;
    private final Pickups pickups;
    private final FolderScanner scanner;

    Bookmarks(Ports ports, ProjectMemory memory, Pickups pickups, FolderScanner scanner) {
        this.ports = ports;
        this.memory = memory;
        this.pickups = pickups;
        this.scanner = scanner;
    }

    /**
     * Of the files in the folder now, those up to the time are passed over, and the later ones are read, also if they
     * were loaded before. Null resets the bookmark. {@code alongside} is done in the same transaction.
     */
    public void set(Saved<Project> project, InputFile input, @Nullable Instant time, Runnable alongside)
            throws IOException {
        Pickup pickup = pickups.of(project, input);
        scanner.scan(pickup, project.version());
        Set<String> locations = pickup.list().keySet();
        Storage storage = ports.storage();
        storage.inTransaction(() -> {
            storage.lockProject(project.name());
            for (LedgerFile file :
                    storage.files().presentAt(pickup.feed(), locations).values()) {
                place(file, time != null && passes(time, FeedOrder.time(input, file.stamp())));
            }
            memory.setBookmark(
                    project.name(), input.name(), time == null ? null : new ProjectMemory.Bookmark(time, null));
            alongside.run();
        });
    }

    /** Pages show whole seconds, so a time without a fraction stands for all of its second. */
    private static boolean passes(Instant bookmark, Instant file) {
        return !file.isAfter(bookmark) || file.truncatedTo(ChronoUnit.SECONDS).equals(bookmark);
    }

    private void place(LedgerFile file, boolean passed) {
        Instant now = ports.now();
        if (passed && file.state() == State.WAITING) {
            file.apply(new FileEvent.Skipped(FileCause.BEFORE_BOOKMARK, "Not later than the bookmark."), now);
        } else if (!passed && file.cause() == FileCause.BEFORE_BOOKMARK) {
            file.apply(new FileEvent.Requested(Set.of(Waiver.ASKED), file.stamp()), now);
        } else if (!passed && file.state() == State.LOADED) {
            var again = new LedgerFile(
                    file.feed(),
                    file.name(),
                    Objects.requireNonNull(file.location()),
                    file.stamp(),
                    file.stableSince());
            ports.storage().add(again);
            again.apply(new FileEvent.Requested(Set.of(Waiver.ANYWAY), file.stamp()), now);
            file.displace();
        }
    }
}
