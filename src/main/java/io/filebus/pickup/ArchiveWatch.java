package io.filebus.pickup;

import io.filebus.detect.Ending;
import io.filebus.fault.Faults;
import io.filebus.folder.Stamp;
import io.filebus.ledger.AfterReadStep.Original;
import io.filebus.ledger.AfterReadStep.Stage;
import io.filebus.ledger.Feed;
import io.filebus.ledger.FileRecords.Archived;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Storage;
import io.filebus.project.AfterRead;
import io.filebus.project.InvalidException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Notices a file that has changed after it was read and archived, and waits until it stands still again. */
public final class ArchiveWatch {
    private static final Logger LOG = Logger.getLogger(ArchiveWatch.class.getName());

    /** Up to this age, an archived file is looked at on every round. */
    private static final Duration FRESH = Duration.ofMinutes(1);

    /** Up to this age, it is looked at on every slow round. */
    private static final Duration RECENT = Duration.ofMinutes(5);

    private static final Duration SLOW_ROUND = Duration.ofSeconds(30);

    /** After that it is looked at once at each of these ages. */
    private static final List<Duration> AGES = Stream.of(10, 15, 30, 60, 180, 360, 720, 1440)
            .map(Duration::ofMinutes)
            .toList();

    /** A node that starts looks at all files up to this age, since their last look may have fallen into its downtime. */
    private static final Duration AT_START = Duration.ofDays(4);

    /** A file has had this stamp since the given time. */
    private record Still(Stamp stamp, Instant since) {}

    /** The records whose files have changed, and are not dealt with yet. */
    private final Set<Long> changed = ConcurrentHashMap.newKeySet();

    private final Map<Long, Still> still = new ConcurrentHashMap<>();
    private final Storage storage;
    private final Pickups pickups;
    private final ProjectMemory memory;
    private final Clock clock;
    private final Consumer<String> listener;
    private volatile @Nullable Instant lastSlowRound;

    /** The listener hears the name of a project that has a newly waiting or held file. */
    public ArchiveWatch(
            Storage storage, Pickups pickups, ProjectMemory memory, Clock clock, Consumer<String> listener) {
        this.storage = storage;
        this.pickups = pickups;
        this.memory = memory;
        this.clock = clock;
        this.listener = listener;
    }

    /** For an archived file that a scan or an after-read action has found changed. */
    void notice(LedgerFile file) {
        changed.add(file.id());
    }

    public void round() {
        lookAtDue();
        for (long id : List.copyOf(changed)) {
            try {
                LedgerFile file = storage.files().byId(List.of(id)).get(id);
                if (file == null || !file.state().settled() || follow(file)) {
                    changed.remove(id);
                    still.remove(id);
                }
            } catch (IOException e) {
                LOG.fine(() -> "A changed file in an archive cannot be read: " + Faults.explain(e));
            } catch (InvalidException e) {
                LOG.warning("A file has changed in an archive that no input has any more: " + Faults.explain(e));
                changed.remove(id);
                still.remove(id);
            }
        }
    }

    private void lookAtDue() {
        Instant now = clock.instant();
        Instant last = lastSlowRound;
        boolean slow = last == null || !last.plus(SLOW_ROUND).isAfter(now);
        Map<LedgerFile, List<Archived>> byFeed = storage.fromTransaction(() -> {
            Set<Archived> due = new LinkedHashSet<>();
            if (last == null) {
                due.addAll(archivedBetween(now.minus(AT_START), now));
            } else if (slow) {
                due.addAll(archivedBetween(last.minus(RECENT), now));
                AGES.forEach(age -> due.addAll(archivedBetween(last.minus(age), now.minus(age))));
            } else {
                due.addAll(archivedBetween(now.minus(FRESH), now));
            }
            Map<Feed, List<Archived>> grouped = due.stream().collect(Collectors.groupingBy(Archived::feed));
            return grouped.values().stream()
                    .collect(Collectors.toMap(
                            some -> storage.files().get(some.getLast().id()), some -> some));
        });
        lastSlowRound = slow ? now : last;
        byFeed.forEach((latest, some) -> {
            try {
                Path base = pickups.of(latest).folder().base();
                for (Archived file : some) {
                    if (change(base, file).isPresent()) {
                        changed.add(file.id());
                    }
                }
            } catch (IOException | InvalidException e) {
                LOG.fine(() -> "An archive cannot be looked at: " + Faults.explain(e));
            }
        });
    }

    /** The action of a file that is to be deleted has the time at which that is due. */
    private List<Archived> archivedBetween(Instant from, Instant to) {
        Duration hold = AfterRead.USUAL_HOLD;
        return Stream.concat(
                        storage.files().archived(Stage.DONE, from, to).stream(),
                        storage.files().archived(Stage.HOLDING, from.plus(hold), to.plus(hold)).stream())
                .toList();
    }

    /** The original comes first, since that is the file which a writer has. */
    private static Optional<ArchivedChange.Found> change(Path base, Archived file) throws IOException {
        Original original = file.original();
        Optional<ArchivedChange.Found> found =
                original == null ? Optional.empty() : change(base, original.location(), original.stamp());
        String location = file.location();
        return found.isPresent() || location == null ? found : change(base, location, file.stamp());
    }

    private static Optional<ArchivedChange.Found> change(Path base, String location, Stamp before) throws IOException {
        return Stamp.of(base.resolve(location))
                .filter(stamp -> !stamp.equals(before))
                .map(stamp -> new ArchivedChange.Found(location, stamp));
    }

    /** Whether it has been dealt with. It must first stand still, as a file in the folder must. */
    private boolean follow(LedgerFile file) throws IOException {
        Pickup pickup = pickups.of(file);
        ArchivedChange.Found found =
                change(pickup.folder().base(), Archived.of(file)).orElse(null);
        if (found == null) {
            return true;
        }
        Instant now = clock.instant();
        Instant since = still.merge(
                        file.id(),
                        new Still(found.stamp(), now),
                        (old, next) -> old.stamp().equals(next.stamp()) ? old : next)
                .since();
        if (Readiness.after(pickup, since, null, false, now) instanceof Readiness.Settling) {
            return false;
        }
        Ending ending = pickup.endingOf(pickup.folder().resolve(found.location()));
        if (Readiness.after(pickup, since, ending, memory.expectsLineEnd(file.feed()), now)
                instanceof Readiness.Settling) {
            return false;
        }
        boolean done = new ArchivedChange(storage, pickups, pickup, file, found, ending).record(clock);
        listener.accept(file.project());
        return done;
    }
}
