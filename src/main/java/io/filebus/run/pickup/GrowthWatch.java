package io.filebus.run.pickup;

import io.filebus.fault.Faults;
import io.filebus.folder.Digests;
import io.filebus.folder.Folder;
import io.filebus.folder.Stamp;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.project.InvalidException;
import io.filebus.store.Ledger;
import io.filebus.store.ProjectStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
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
import org.apache.commons.lang3.StringUtils;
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
        return (earlier.rows() > 0 || earlier.afterLine() > 0)
                && now.size() > size
                && Digests.of(path, size).equals(earlier.sha256());
    }

    /** Holds a file that {@link #grew}. */
    static Change hold(LedgerFile earlier, Path path) throws IOException {
        String why = "It grew after run " + earlier.run() + " loaded it as far as line " + earlier.lastLine() + ". "
                + (wasCutInALine(path, earlier.stamp().size())
                        ? "That line goes on now, so its loaded row may be wrong. Withdraw the earlier file, and then load this one anyway."
                        : "Load the new rows, or load it anyway to get the first ones twice.");
        return (file, now) -> {
            file.become(State.HELD, why, now);
            file.grewFrom(earlier);
        };
    }

    /** Two bytes on either side, since a line break has a null beside it in UTF-16. */
    private static boolean wasCutInALine(Path path, long size) throws IOException {
        try (InputStream in = Files.newInputStream(path)) {
            in.skipNBytes(Math.max(0, size - 2));
            String seam = new String(in.readNBytes(4), StandardCharsets.ISO_8859_1).replace("\0", "");
            int before = seam.length() > 2 ? 1 : 0;
            return !StringUtils.containsAny(StringUtils.mid(seam, before, 2), '\n', '\r');
        }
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
        Change held = grew(earlier, path, stamp)
                ? hold(earlier, path)
                : (file, now) -> file.become(
                        State.HELD,
                        "It changed in " + Folder.parent(Objects.requireNonNull(file.location())) + " after run "
                                + earlier.run() + " read it.",
                        now);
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
            held.apply(file, now);
            old.displace();
            store.add(file);
        });
    }
}
