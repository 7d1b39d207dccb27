package io.filebus.engine;

import io.filebus.ledger.Feed;
import io.filebus.ledger.FileCause;
import io.filebus.ledger.FileEvent;
import io.filebus.ledger.FileRecords;
import io.filebus.ledger.FileRecords.Place;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.Load;
import io.filebus.ledger.ProjectMemory;
import io.filebus.output.NewerFiles;
import io.filebus.pickup.FeedOrder;
import io.filebus.pickup.Pickups;
import io.filebus.project.InputFile;
import io.filebus.project.OutputTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a feed's standing files, and where a file goes among them. */
final class FeedHistory {
    final Ports ports;
    final Flows flows;
    final Pickups pickups;
    final ProjectMemory memory;
    private final FileRecords ledger;

    FeedHistory(Ports ports, Flows flows, Pickups pickups, ProjectMemory memory) {
        this.ports = ports;
        this.flows = flows;
        this.pickups = pickups;
        this.memory = memory;
        this.ledger = ports.storage().files();
    }

    static boolean cameLater(LedgerFile one, LedgerFile other) {
        return Comparator.comparing(LedgerFile::seenAt)
                        .thenComparingLong(LedgerFile::id)
                        .compare(one, other)
                > 0;
    }

    static FileEvent.Skipped replacedBy(LedgerFile later) {
        return new FileEvent.Skipped(
                FileCause.REPLACED,
                "Replaced by the later file of this name that run " + later.run()
                        + " loaded. To load both, drop this one again under another name.");
    }

    /** The loaded record of this name whose load was the last. */
    Optional<LedgerFile> latestOfName(Feed feed, String name) {
        return Optional.ofNullable(ledger.latestLoaded(feed, List.of(name)).get(name));
    }

    /** The standing file that a loaded record is a part of. */
    LoadedFile of(LedgerFile record) {
        return ports.storage().fromTransaction(() -> {
            Optional<LedgerFile> longer = ledger.laterCopies(record).stream()
                    .filter(copy -> copy.state() == State.LOADED && Objects.equals(copy.grewFrom(), record.id()))
                    .findAny();
            return longer.map(this::of)
                    .orElseGet(() -> withLoads(List.of(record)).getFirst());
        });
    }

    /** The file that a loaded load has amended or superseded, as it stood until then. Null if it has changed none. */
    @Nullable
    LoadedFile before(Load load) {
        Long id = load.amends() != null ? load.amends() : load.supersedes();
        if (id == null) {
            return null;
        }
        LedgerFile head = ledger.get(id);
        List<LedgerFile> lineage = lineage(head);
        // What was superseded together has one reason.
        boolean stands = head.state() == State.LOADED;
        return new LoadedFile(
                this,
                lineage,
                ports.storage()
                        .loads()
                        .ofFiles(lineage.stream().map(LedgerFile::id).toList()),
                record -> stands ? record.state() == State.LOADED : Objects.equals(record.reason(), head.reason()),
                old -> old.id() != load.id()
                        && (stands ? old.state() == Load.State.LOADED : Objects.equals(old.reason(), head.reason())));
    }

    /** The standing file that this one was found to be a longer version of. */
    Optional<LoadedFile> grownFrom(LedgerFile file) {
        return Optional.ofNullable(file.grewFrom())
                .map(ledger::get)
                .filter(earlier -> earlier.state() == State.LOADED)
                .map(this::of);
    }

    /** The record and all that it grew from, oldest first, in whatever state. */
    List<LedgerFile> lineage(LedgerFile last) {
        List<LedgerFile> records = new ArrayList<>(List.of(last));
        for (Long id = last.grewFrom(); id != null; id = records.getFirst().grewFrom()) {
            records.addFirst(ledger.get(id));
        }
        return records;
    }

    /** The record whose place in the feed's order a file has: the first of the standing file that it extends, or its own. */
    LedgerFile placeHolder(LedgerFile file) {
        return lineage(file).stream()
                .filter(record -> record.state() == State.LOADED)
                .findFirst()
                .orElse(file);
    }

    /** Whether the file, or its first part, was withdrawn with all that it grew from, and is still the same. */
    boolean comesBack(LedgerFile file) {
        return placeHolder(file).id() == file.id()
                && (file.followsPause()
                        || !LoadedFile.committed(
                                        List.of(file), ports.storage().loads().ofFiles(List.of(file.id())))
                                .isEmpty());
    }

    private List<LoadedFile> withLoads(List<LedgerFile> heads) {
        List<List<LedgerFile>> lineages = heads.stream().map(this::lineage).toList();
        Map<Long, List<Load>> loads = ports
                .storage()
                .loads()
                .ofFiles(lineages.stream()
                        .flatMap(List::stream)
                        .map(LedgerFile::id)
                        .toList())
                .stream()
                .collect(Collectors.groupingBy(load -> Objects.requireNonNull(load.file())));
        return lineages.stream()
                .map(records -> new LoadedFile(
                        this,
                        records,
                        records.stream()
                                .flatMap(record -> loads.getOrDefault(record.id(), List.of()).stream())
                                .toList()))
                .toList();
    }

    /**
     * The standing files that follow a place in the feed's order, oldest first. Mostly there are none, which the
     * project remembers, so that the ledger need not be searched.
     *
     * @param ordered whether the caller has an output where order matters. Without one, only a feed that has had one is searched.
     */
    PagedFiles newerThan(Feed feed, InputFile input, Place place, boolean ordered) {
        Comparator<Place> order = FeedOrder.of(input);
        return ports.storage().fromTransaction(() -> {
            Optional<ProjectMemory.Newest> newest = memory.newest(feed);
            if (newest.map(last -> last.orderBy() == input.orderBy() && order.compare(last.place(), place) <= 0)
                    .orElse(!ordered)) {
                return new PagedFiles(List.of(), this::byHeads);
            }
            List<Place> later = places(feed)
                    .filter(other -> order.compare(other, place) > 0)
                    .sorted(order)
                    .toList();
            Map<Long, Long> grownTo = new HashMap<>();
            later.forEach(
                    record -> Optional.ofNullable(record.grewFrom()).ifPresent(from -> grownTo.put(from, record.id())));
            ledger.byId(grownTo.keySet()).values().stream()
                    .filter(shorter -> shorter.state() != State.LOADED)
                    .forEach(shorter -> grownTo.remove(shorter.id()));
            return new PagedFiles(
                    later.stream()
                            .filter(record -> !grownTo.containsKey(record.grewFrom()))
                            .map(first -> new PagedFiles.Entry(first, head(first.id(), grownTo)))
                            .toList(),
                    this::byHeads);
        });
    }

    private static long head(long first, Map<Long, Long> grownTo) {
        long head = first;
        for (Long next = grownTo.get(head); next != null; next = grownTo.get(head)) {
            head = next;
        }
        return head;
    }

    private List<LoadedFile> byHeads(List<Long> heads) {
        return ports.storage().readApart(() -> {
            Map<Long, LedgerFile> records = ledger.byId(heads);
            return withLoads(heads.stream()
                    .map(id -> Objects.requireNonNull(records.get(id)))
                    .toList());
        });
    }

    /** The files for outputs to ask. What the project's versions cannot have done is not looked for among them. */
    NewerFiles forOutputs(Feed feed, PagedFiles files) {
        return new NewerFiles(
                files,
                () -> ports.projects()
                        .find(feed.project())
                        .map(project -> IntStream.rangeClosed(1, project.version())
                                .mapToObj(version -> ports.projects()
                                        .version(feed.project(), version)
                                        .document())
                                .flatMap(document -> document.operatorsOf(OutputTable.class).stream())
                                .map(OutputTable::modeInForce)
                                .collect(Collectors.toSet()))
                        .orElseGet(() -> Set.of(OutputTable.Mode.values())));
    }

    /** Those of the feed's loaded records, a page at a time. */
    Stream<Place> places(Feed feed) {
        return Stream.iterate(
                        ledger.loadedAfter(feed, 0),
                        page -> !page.isEmpty(),
                        page -> ledger.loadedAfter(feed, page.getLast().id()))
                .flatMap(List::stream);
    }

    /** Notes the place of the newest of some files that have just loaded. */
    void remember(Feed feed, InputFile input, List<LedgerFile> loaded, boolean ordered) {
        Optional<ProjectMemory.Newest> before = memory.newest(feed);
        if (before.isPresent() || ordered) {
            Stream<Place> earlier = before.filter(last -> last.orderBy() == input.orderBy())
                    .map(last -> Stream.of(last.place()))
                    .orElseGet(() -> places(feed));
            Stream.concat(earlier, loaded.stream().map(file -> FeedOrder.place(input, file)))
                    .max(FeedOrder.of(input))
                    .ifPresent(place -> memory.keepNewest(feed, new ProjectMemory.Newest(input.orderBy(), place)));
        }
    }

    /** The feed's input as it is now, which decides its order. */
    Optional<InputFile> input(Feed feed) {
        return ports.projects()
                .find(feed.project())
                .flatMap(project -> Pickups.input(project.document(), feed.operator()));
    }
}
