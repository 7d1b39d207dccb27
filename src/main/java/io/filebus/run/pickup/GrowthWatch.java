package io.filebus.run.pickup;

import io.filebus.folder.Digests;
import io.filebus.folder.Folder;
import io.filebus.folder.Stamp;
import io.filebus.project.InvalidException;
import io.filebus.run.Faults;
import io.filebus.store.Ledger;
import io.filebus.store.LedgerFile;
import io.filebus.store.LedgerFile.State;
import io.filebus.store.ProjectStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Notices a file that its sender went on writing after it was loaded and put away. */
@ApplicationScoped
public class GrowthWatch {
    private static final Logger LOG = Logger.getLogger(GrowthWatch.class.getName());

    /** An archived file is looked at on every round for a minute, and then once at each of these ages. */
    private static final List<Duration> AGES =
            Stream.of(2, 5, 15, 60, 360, 1440).map(Duration::ofMinutes).toList();

    private static final Duration FRESH = Duration.ofMinutes(1);

    private volatile @Nullable Instant lastRound;

    @Inject
    private Store store;

    @Inject
    private Ledger ledger;

    @Inject
    private ProjectStore projects;

    @Inject
    private Pickups pickups;

    /** Whether the file is an earlier one that had rows, with more at its end. */
    static boolean grew(LedgerFile earlier, Path path, Stamp now) throws IOException {
        long size = earlier.stamp().size();
        return earlier.rows() > 0 && now.size() > size && Digests.of(path, size).equals(earlier.sha256());
    }

    static void hold(LedgerFile file, LedgerFile earlier, Instant now) {
        file.become(
                State.HELD,
                "It grew after run " + earlier.run() + " loaded it as far as line " + earlier.lastLine()
                        + ". Load the new rows, or load it anyway to get the first ones twice.",
                now);
        file.grewAfter(earlier.lastLine());
    }

    public void round() {
        Instant now = store.now();
        Instant last = Objects.requireNonNullElse(lastRound, now.minus(Duration.ofMinutes(10)));
        List<Ledger.Archived> files = new ArrayList<>(ledger.archivedBetween(last.minus(FRESH), now));
        AGES.forEach(age -> files.addAll(ledger.archivedBetween(last.minus(age), now.minus(age))));
        lastRound = now;
        for (List<Ledger.Archived> archived : files.stream()
                .collect(Collectors.groupingBy(Ledger.Archived::feed))
                .values()) {
            try {
                Folder folder = pickups.of(ledger.get(archived.getLast().id())).folder();
                for (Ledger.Archived file : archived) {
                    Path path = folder.base().resolve(file.location());
                    Optional<Stamp> stamp = Stamp.of(path);
                    if (stamp.isPresent() && stamp.get().size() > file.size()) {
                        changed(ledger.get(file.id()), path, stamp.get());
                    }
                }
            } catch (IOException | InvalidException e) {
                LOG.fine(() -> "An archive cannot be looked at: " + Faults.explain(e));
            }
        }
    }

    /** Gives a file that has changed out of the sweeps' sight a new record, held for a person. */
    void changed(LedgerFile earlier, Path path, Stamp stamp) throws IOException {
        boolean grew = grew(earlier, path, stamp);
        store.inTransaction(() -> {
            projects.lock(earlier.project());
            LedgerFile old = ledger.get(earlier.id());
            String location = old.location();
            if (location == null
                    || !old.state().settled()
                    || !old.stamp().equals(earlier.stamp())
                    || old.stamp().equals(stamp)) {
                return;
            }
            Instant now = store.now();
            var file = new LedgerFile(old.feed(), old.name(), location, stamp, now);
            file.claim(Objects.requireNonNull(old.run()), now);
            file.sweepable(false);
            if (!grew) {
                file.become(
                        State.HELD,
                        "It changed in " + Folder.parent(location) + " after run " + old.run() + " read it.",
                        now);
            } else {
                hold(file, old, now);
            }
            old.displace();
            store.add(file);
        });
    }
}
