package io.filebus.pickup;

import io.filebus.fault.Faults;
import io.filebus.folder.Digests;
import io.filebus.folder.Folder;
import io.filebus.folder.Stamp;
import io.filebus.ledger.Feed;
import io.filebus.ledger.FileCause;
import io.filebus.ledger.FileEvent;
import io.filebus.ledger.FileRecords.Archived;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Storage;
import io.filebus.project.InvalidException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Notices a file that its sender went on writing after it was loaded and archived. */
public final class ArchiveWatch {
    private static final Logger LOG = Logger.getLogger(ArchiveWatch.class.getName());

    /** An archived file is looked at on every round for a minute, and then once at each of these ages. */
    private static final List<Duration> AGES =
            Stream.of(2, 5, 15, 60, 360, 1440).map(Duration::ofMinutes).toList();

    /** Two bytes on each side of a place. In UTF-16 a line end has a zero byte, and a gzip file grows by a new member. */
    private static final Pattern BETWEEN_LINES =
            Pattern.compile("[\\r\\n]\\x00|.[\\r\\n]|..\\x00?[\\r\\n]|..\\x1f\\x8b", Pattern.DOTALL);

    private static final Duration FRESH = Duration.ofMinutes(1);

    private final Storage storage;
    private final Pickups pickups;
    private final Clock clock;
    private final Consumer<String> changed;
    private volatile @Nullable Instant lastRound;

    /** {@code changed} hears the name of a project that has a newly held file. */
    public ArchiveWatch(Storage storage, Pickups pickups, Clock clock, Consumer<String> changed) {
        this.storage = storage;
        this.pickups = pickups;
        this.clock = clock;
        this.changed = changed;
    }

    /** Whether the file is an earlier one that had records, with more at its end. */
    public static boolean grew(LedgerFile earlier, Path path, Stamp now) throws IOException {
        long size = earlier.stamp().size();
        return earlier.state() == LedgerFile.State.LOADED
                && (earlier.lastLine() > 0 || earlier.grewFrom() != null)
                && now.size() > size
                && Digests.of(path, size).equals(earlier.sha256());
    }

    /** Whether the file goes on after so many bytes, in the middle of a line. */
    public static boolean continuesLine(Path path, long size) throws IOException {
        if (size < 2 || Files.size(path) <= size) {
            return false;
        }
        try (InputStream in = Files.newInputStream(path)) {
            in.skipNBytes(size - 2);
            return !BETWEEN_LINES
                    .matcher(new String(in.readNBytes(4), StandardCharsets.ISO_8859_1))
                    .lookingAt();
        }
    }

    public static FileEvent.Held grown(LedgerFile earlier) {
        return new FileEvent.Held(
                FileCause.GREW,
                "It grew after run " + earlier.run() + " loaded it as far as line " + earlier.lastLine()
                        + ". Load the new rows, which also completes that line if it was cut off.");
    }

    public void round() {
        Instant now = clock.instant();
        Instant last = Objects.requireNonNullElse(lastRound, now.minus(Duration.ofMinutes(10)));
        Map<Feed, List<Archived>> files = new HashMap<>();
        Map<Feed, Pickup> places = new HashMap<>();
        storage.inTransaction(() -> {
            Set<Archived> due = new LinkedHashSet<>(storage.files().archivedBetween(last.minus(FRESH), now));
            AGES.forEach(age -> due.addAll(storage.files().archivedBetween(last.minus(age), now.minus(age))));
            files.putAll(due.stream().collect(Collectors.groupingBy(Archived::feed)));
            files.forEach((feed, some) -> {
                try {
                    places.put(
                            feed, pickups.of(storage.files().get(some.getLast().id())));
                } catch (IOException | InvalidException e) {
                    LOG.fine(() -> "An archive cannot be found: " + Faults.explain(e));
                }
            });
        });
        lastRound = now;
        places.forEach((feed, pickup) -> {
            try {
                for (Archived file : Objects.requireNonNull(files.get(feed))) {
                    Path path = pickup.folder().base().resolve(file.location());
                    Optional<Stamp> stamp = Stamp.of(path);
                    if (stamp.isPresent() && stamp.get().size() > file.size()) {
                        changed(storage.files().get(file.id()), path, stamp.get());
                    }
                }
            } catch (IOException e) {
                LOG.fine(() -> "An archive cannot be looked at: " + Faults.explain(e));
            }
        });
    }

    /** Gives a file that has changed where no scan sees it a new record for each input, held for a person. */
    void changed(LedgerFile seen, Path path, Stamp stamp) throws IOException {
        boolean grew = grew(seen, path, stamp);
        storage.inTransaction(() -> {
            storage.lockProject(seen.project());
            Instant now = clock.instant();
            Map<Long, LedgerFile> unit = storage.files().byId(seen.unit());
            List<LedgerFile> held = new ArrayList<>();
            for (LedgerFile old :
                    seen.unit().stream().map(unit::get).filter(Objects::nonNull).toList()) {
                String location = old.location();
                if (location == null
                        || !old.state().settled()
                        || !old.stamp().equals(seen.stamp())
                        || old.stamp().equals(stamp)) {
                    continue;
                }
                var file = new LedgerFile(old.feed(), old.name(), location, stamp, now);
                storage.add(file);
                file.inScannedFolder(false);
                file.apply(
                        new FileEvent.Claimed(
                                Objects.requireNonNull(old.run()),
                                old.orderTime().orElse(old.stamp().modified()),
                                List.of(file.id())),
                        now);
                if (grew && old.state() == LedgerFile.State.LOADED) {
                    file.grewFrom(old);
                    file.apply(grown(old), now);
                } else {
                    String why = "It changed in " + Folder.parent(location) + " after run " + old.run() + " read it.";
                    file.apply(new FileEvent.Held(FileCause.CHANGED, why), now);
                }
                old.displace();
                held.add(file);
            }
            held.forEach(
                    file -> file.uniteWith(held.stream().map(LedgerFile::id).toList()));
        });
        changed.accept(seen.project());
    }
}
