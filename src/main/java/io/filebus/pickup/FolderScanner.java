package io.filebus.pickup;

import io.filebus.folder.Stamp;
import io.filebus.ledger.AfterReadStep;
import io.filebus.ledger.Batches;
import io.filebus.ledger.Feed;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Storage;
import io.filebus.project.InputFile;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Brings the ledger in line with a folder, and says which files are ready. */
public final class FolderScanner {
    /** How soon files are looked at again that wait for something which no listing shows. */
    private static final Duration RECHECK = Duration.ofSeconds(5);

    /**
     * What a scan found.
     *
     * @param ready in the feed's order, with those that wait for a retry
     * @param unfinished the first in that order of the files that wait longer because they look unfinished
     * @param settling when the last of the files that are settling will be ready
     */
    public record Scan(
            List<LedgerFile> ready,
            @Nullable LedgerFile unfinished,
            @Nullable Instant settling) {
        /** Where order matters, a file that only looks unfinished must not be passed by newer ones. */
        public List<LedgerFile> ready(InputFile input, boolean keepsOrder) {
            LedgerFile first = unfinished;
            return first == null || !keepsOrder
                    ? ready
                    : ready.stream()
                            .filter(file -> FeedOrder.ofFiles(input).compare(file, first) < 0)
                            .toList();
        }
    }

    /** What is known of one feed's folder under the given settings. Its lock lets one scan run at a time. */
    private static final class Known {
        final Object settings;
        /** The files that need no look while their stamps stay the same, and which of them are only ignored. */
        final Map<String, Stamp> atRest = new HashMap<>();

        final Set<String> ignored = new HashSet<>();

        @Nullable
        Map<String, Stamp> listing;

        volatile Instant due = Instant.MIN;
        volatile boolean stale;

        Known(Object settings) {
            this.settings = settings;
        }
    }

    private final Map<Feed, Known> feeds = new ConcurrentHashMap<>();
    private final Storage storage;
    private final ProjectMemory memory;
    private final ArchiveWatch archive;
    private final Clock clock;
    private final Consumer<String> arrivals;
    private final Consumer<String> troubles;

    /** The two hear the name of a project whose folder has a new file, and one that cannot be read or has gone. */
    public FolderScanner(
            Storage storage,
            ProjectMemory memory,
            ArchiveWatch archive,
            Clock clock,
            Consumer<String> arrivals,
            Consumer<String> troubles) {
        this.troubles = troubles;
        this.storage = storage;
        this.memory = memory;
        this.archive = archive;
        this.clock = clock;
        this.arrivals = arrivals;
    }

    /** Always asks the ledger. {@code version} is that of the project. */
    public Scan scan(Pickup pickup, int version) throws IOException {
        expire(pickup.feed());
        return scanIfChanged(pickup, version);
    }

    /** Touches the store only if the listing has changed or a file is due. Otherwise it finds nothing. */
    public Scan scanIfChanged(Pickup pickup, int version) throws IOException {
        Object settings = List.of(version, pickup.selectionSettings());
        Known known = feeds.compute(
                pickup.feed(), (feed, old) -> old != null && old.settings.equals(settings) ? old : new Known(settings));
        synchronized (known) {
            Map<String, Stamp> listing = pickup.list();
            if (!known.stale && listing.equals(known.listing) && clock.instant().isBefore(known.due)) {
                return new Scan(List.of(), null, null);
            }
            known.stale = false;
            known.due = Instant.MIN;
            List<ScannedFile> scanned = reconcile(pickup, known, listing);
            known.listing = listing;
            return summarize(pickup, known, scanned);
        }
    }

    /** The feed's records have changed, so its next scan asks the ledger. */
    public void expire(Feed feed) {
        Optional.ofNullable(feeds.get(feed)).ifPresent(known -> known.stale = true);
    }

    private List<ScannedFile> reconcile(Pickup pickup, Known known, Map<String, Stamp> listing) {
        List<ScannedFile> scanned = new ArrayList<>();
        Map<String, LedgerFile> first = new HashMap<>();
        List<List<String>> batches = storage.fromTransaction(() -> {
            List<List<String>> all = Batches.of(unsettled(pickup, known, listing));
            all.stream().limit(1).forEach(batch -> first.putAll(storage.files().presentAt(pickup.feed(), batch)));
            return all;
        });
        for (int at = 0; at < batches.size(); at++) {
            // The records before the files, so that a file just archived is not taken for a new one.
            Map<String, LedgerFile> records =
                    at == 0 ? first : storage.files().presentAt(pickup.feed(), batches.get(at));
            List<Sighting> sightings = batches.get(at).stream()
                    .map(location -> Sighting.take(pickup, location, records.get(location)))
                    .toList();
            scanned.addAll(record(pickup, known, listing.keySet(), sightings));
        }
        if (scanned.stream().anyMatch(ScannedFile::troubled)) {
            troubles.accept(pickup.feed().project());
        } else if (scanned.stream().anyMatch(ScannedFile::arrived)) {
            arrivals.accept(pickup.feed().project());
        }
        return scanned;
    }

    /** The locations whose records may have to change. */
    private List<String> unsettled(Pickup pickup, Known known, Map<String, Stamp> listing) {
        if (known.listing == null) {
            known.atRest.putAll(storage.files().atRest(pickup.feed()));
            known.ignored.addAll(storage.files().ignoredLocations(pickup.feed()));
        }
        known.atRest.keySet().retainAll(listing.keySet());
        Set<String> locations = new TreeSet<>();
        listing.forEach((location, stamp) -> {
            if (!stamp.equals(known.atRest.get(location))) {
                locations.add(location);
            }
        });
        known.ignored.stream()
                .filter(location -> !listing.containsKey(location))
                .forEach(locations::add);
        storage.files().inState(pickup.feed(), State.WAITING).stream()
                .filter(LedgerFile::present)
                .map(file -> Objects.requireNonNull(file.location()))
                .filter(pickup::covers)
                .forEach(locations::add);
        return List.copyOf(locations);
    }

    private List<ScannedFile> record(Pickup pickup, Known known, Set<String> listed, List<Sighting> sightings) {
        return storage.fromTransaction(() -> {
            storage.lockProject(pickup.feed().project());
            Map<String, LedgerFile> records = storage.files()
                    .presentAt(
                            pickup.feed(),
                            sightings.stream().map(Sighting::location).toList());
            Set<String> beingRenamed = storage.files().destinations(pickup.feed());
            List<String> blocking = Boolean.TRUE.equals(pickup.input().strictOrder())
                    ? storage.files().blocking(pickup.feed()).stream()
                            .map(LedgerFile::name)
                            .toList()
                    : List.of();
            boolean lineEnds = pickup.input().settleTime().isZero() || memory.expectsLineEnd(pickup.feed());
            var view = new ScannedFile.View(pickup, storage, archive, listed, blocking, lineEnds, clock.instant());
            List<ScannedFile> scanned = new ArrayList<>();
            for (Sighting sighting : sightings) {
                LedgerFile record = records.get(sighting.location());
                if (sighting.isOutdatedBy(record)) {
                    known.stale = true;
                } else if (!beingRenamed.contains(sighting.location())) {
                    scanned.add(new ScannedFile(view, sighting, record));
                }
            }
            return scanned;
        });
    }

    private Scan summarize(Pickup pickup, Known known, List<ScannedFile> scanned) {
        List<LedgerFile> ready = new ArrayList<>();
        List<LedgerFile> unfinished = new ArrayList<>();
        TreeSet<Instant> settling = new TreeSet<>();
        TreeSet<Instant> due = new TreeSet<>(List.of(Instant.MAX));
        Instant now = clock.instant();
        for (ScannedFile file : scanned) {
            LedgerFile record = file.record();
            known.ignored.remove(file.location());
            if (record == null) {
                continue;
            }
            switch (file.readiness()) {
                case Readiness.Ready go -> {
                    ready.add(record);
                    due.add(Objects.requireNonNullElse(record.retryAt(), now));
                }
                case Readiness.Settling later -> {
                    settling.add(later.until());
                    if (later.unfinished() != null) {
                        unfinished.add(record);
                    }
                }
                case Readiness.Behind other -> due.add(now.plus(RECHECK));
                case Readiness.NoMarker missing -> {}
                case null -> {
                    if (!record.state().settled()) {
                        due.add(now.plus(RECHECK));
                    } else if (record.action().stage() != AfterReadStep.Stage.PENDING) {
                        known.atRest.put(file.location(), record.stamp());
                    }
                    if (record.ignored()) {
                        known.ignored.add(file.location());
                    }
                }
            }
        }
        due.addAll(settling);
        known.due = due.first();
        Comparator<LedgerFile> order = FeedOrder.ofFiles(pickup.input());
        ready.sort(order);
        return new Scan(
                ready, unfinished.stream().min(order).orElse(null), settling.isEmpty() ? null : settling.last());
    }
}
