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
import io.filebus.project.InvalidException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.collections4.SetUtils;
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

    /** By project, the files that are to be looked at. */
    private final Map<String, Set<Archived>> due = new ConcurrentHashMap<>();

    /** The records whose files have changed, and are not dealt with yet, each with its project. */
    private final Map<Long, String> changed = new ConcurrentHashMap<>();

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
        changed.put(file.id(), file.project());
    }

    /** Looks at one project's files that are due, and follows those that have changed. Projects may do so side by side. */
    public void look(String project) {
        findChanged(project);
        for (long id : changed.keySet().stream()
                .filter(each -> project.equals(changed.get(each)))
                .toList()) {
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

    /** Asks only the store. Returns the projects that have something to {@link #look} at. */
    public Set<String> findDue() {
        Instant now = clock.instant();
        Instant last = lastSlowRound;
        boolean slow = last == null || !last.plus(SLOW_ROUND).isAfter(now);
        storage.inTransaction(() -> {
            if (last == null) {
                addDue(now.minus(AT_START), now);
            } else if (slow) {
                addDue(last.minus(RECENT), now);
                AGES.forEach(age -> addDue(last.minus(age), now.minus(age)));
            } else {
                addDue(now.minus(FRESH), now);
            }
        });
        lastSlowRound = slow ? now : last;
        Set<String> projects = new TreeSet<>(due.keySet());
        projects.addAll(changed.values());
        return projects;
    }

    /** The action of a file that is to be deleted has the time at which that is due. */
    private void addDue(Instant from, Instant to) {
        List<Archived> files = new ArrayList<>(storage.files().archived(Stage.DONE, from, to));
        pickups.holdingTimes()
                .forEach(hold -> files.addAll(storage.files().archived(Stage.HOLDING, from.plus(hold), to.plus(hold))));
        files.stream()
                .collect(Collectors.groupingBy(file -> file.feed().project(), Collectors.toSet()))
                .forEach((project, more) -> due.merge(
                        project,
                        more,
                        (old, added) -> SetUtils.union(old, added).toSet()));
    }

    private void findChanged(String project) {
        Map<Feed, List<Archived>> byFeed = Objects.requireNonNullElse(due.remove(project), Set.<Archived>of()).stream()
                .sorted(Comparator.comparingLong(Archived::id))
                .collect(Collectors.groupingBy(Archived::feed));
        byFeed.forEach((feed, some) -> {
            try {
                Path base = pickups.of(storage.files().get(some.getLast().id()))
                        .folder()
                        .base();
                for (Archived file : some) {
                    if (change(base, file).isPresent()) {
                        changed.put(file.id(), project);
                    }
                }
            } catch (IOException | InvalidException e) {
                LOG.fine(() -> "An archive cannot be looked at: " + Faults.explain(e));
            }
        });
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
