package io.filebus.run.pickup;

import io.filebus.folder.Stamp;
import io.filebus.ledger.FileAction;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.store.Batches;
import io.filebus.store.Ledger;
import io.filebus.store.ProjectStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Brings the ledger in line with a folder, and says which files are ready. A quiet folder costs a listing and a query. */
@ApplicationScoped
public class Sweeper {
    /**
     * What a sweep found.
     *
     * @param ready in the order in which they are to load, with those that wait for a retry
     * @param settling when the last of the files that are settling will be ready
     */
    public record Sweep(List<LedgerFile> ready, @Nullable Instant settling) {}

    /** The stamps of the files that need no look, and which of them are only ignored, under the given settings. */
    private record Quiet(Object settings, Map<String, Stamp> stamps, Set<String> ignored) {}

    private final Map<Ledger.Feed, Quiet> quiet = new ConcurrentHashMap<>();

    @Inject
    private Store store;

    @Inject
    private Ledger ledger;

    @Inject
    private ProjectStore projects;

    public Sweep sweep(Pickup pickup) throws IOException {
        Quiet known = known(pickup);
        Map<String, Stamp> listing = pickup.list();
        Set<String> locations = new HashSet<>();
        known.stamps().keySet().retainAll(listing.keySet());
        listing.forEach((location, stamp) -> {
            if (!stamp.equals(known.stamps().get(location))) {
                locations.add(location);
            }
        });
        known.ignored().stream()
                .filter(location -> !listing.containsKey(location))
                .forEach(locations::add);
        ledger.inState(pickup.feed(), State.WAITING).stream()
                .filter(LedgerFile::present)
                .map(file -> Objects.requireNonNull(file.location()))
                .filter(pickup::covers)
                .forEach(locations::add);

        List<LedgerFile> ready = new ArrayList<>();
        Instant settling = null;
        Set<String> beingRenamed = locations.isEmpty() ? Set.of() : ledger.destinations(pickup.feed());
        locations.removeAll(beingRenamed);
        for (List<String> batch : Batches.of(locations.stream().sorted().toList())) {
            known.ignored().removeAll(Set.copyOf(batch));
            for (Sighting sighting : reconcile(pickup, listing.keySet(), batch)) {
                remember(known, sighting);
                if (sighting.readiness() instanceof Readiness.Ready) {
                    ready.add(Objects.requireNonNull(sighting.record()));
                } else if (sighting.readiness() instanceof Readiness.Settling later
                        && (settling == null || later.until().isAfter(settling))) {
                    settling = later.until();
                }
            }
        }
        ready.sort(Pickup.order(pickup.input()));
        return new Sweep(ready, settling);
    }

    private Quiet known(Pickup pickup) {
        Quiet known = quiet.get(pickup.feed());
        if (known == null || !known.settings().equals(pickup.selectionSettings())) {
            known = new Quiet(
                    pickup.selectionSettings(),
                    new ConcurrentHashMap<>(ledger.atRest(pickup.feed())),
                    ConcurrentHashMap.newKeySet());
            known.ignored().addAll(ledger.ignoredLocations(pickup.feed()));
            quiet.put(pickup.feed(), known);
        }
        return known;
    }

    private static void remember(Quiet known, Sighting sighting) {
        LedgerFile record = sighting.record();
        if (record != null && record.state().settled() && record.action().stage() != FileAction.Stage.PENDING) {
            known.stamps().put(sighting.location(), record.stamp());
            if (record.ignored()) {
                known.ignored().add(sighting.location());
            }
        }
    }

    /** Tries each file on a copy of its record first, so that the project is locked only if there is news to write. */
    private List<Sighting> reconcile(Pickup pickup, Set<String> listed, List<String> locations) throws IOException {
        Map<String, LedgerFile> copies = ledger.presentAt(pickup.feed(), locations);

        List<String> blocking = Boolean.TRUE.equals(pickup.input().strictOrder())
                ? ledger.blocking(pickup.feed()).stream().map(LedgerFile::name).toList()
                : List.of();
        var view = new Sighting.View(pickup, listed, blocking, store.now());
        Map<String, Sighting> sightings = new LinkedHashMap<>();
        Map<String, Stamp> unchanged = new HashMap<>();
        List<String> news = new ArrayList<>();
        for (String location : locations) {
            LedgerFile copy = copies.get(location);
            if (copy != null) {
                Sighting.touchedOnly(pickup, copy).ifPresent(stamp -> unchanged.put(location, stamp));
            }
            if (copy == null || unchanged.containsKey(location)) {
                news.add(location);
                continue;
            }
            var sighting = new Sighting(view, location, copy);
            sightings.put(location, sighting);
            if (sighting.news()) {
                news.add(location);
            }
        }
        if (!news.isEmpty()) {
            store.inTransaction(() -> {
                projects.lock(pickup.feed().project());
                Map<String, LedgerFile> records = ledger.presentAt(pickup.feed(), news);
                Set<String> beingRenamed = ledger.destinations(pickup.feed());
                for (String location : news) {
                    LedgerFile record = records.get(location);
                    Stamp same = unchanged.get(location);
                    if (record != null && same != null && record.stamp().resembles(same)) {
                        record.restamp(same);
                    }
                    if (!beingRenamed.contains(location)) {
                        sightings.put(location, write(new Sighting(view, location, record), record));
                    }
                }
            });
        }
        return List.copyOf(sightings.values());
    }

    private Sighting write(Sighting sighting, @Nullable LedgerFile before) {
        LedgerFile after = sighting.record();
        if (before != null && sighting.leavesNoTrace()) {
            store.remove(before);
        }
        if (after != null && after.id() == 0) {
            store.add(after);
        }
        return sighting;
    }
}
