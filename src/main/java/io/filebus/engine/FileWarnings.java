package io.filebus.engine;

import io.filebus.ledger.ConflictException;
import io.filebus.ledger.Feed;
import io.filebus.ledger.FileWarning;
import io.filebus.ledger.FileWarning.Kind;
import io.filebus.ledger.Load;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Storage;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;

/** Notes what has loaded but needs a person. All of it is done in the caller's transaction, with the project locked. */
public final class FileWarnings {
    private final Ports ports;
    private final Storage storage;
    private final ProjectMemory memory;

    FileWarnings(Ports ports, ProjectMemory memory) {
        this.ports = ports;
        this.storage = ports.storage();
        this.memory = memory;
    }

    /** For loads of one feed that have just committed. */
    void note(Feed feed, Map<Load, Load.Outcome> loads, FeedHistory history) {
        Optional<ProjectMemory.LeftOut> before = memory.leftOut(feed);
        Optional<ProjectMemory.LeftOut> columns = before;
        for (Map.Entry<Load, Load.Outcome> entry : loads.entrySet()) {
            Load load = entry.getKey();
            Load.Details details = entry.getValue().detailsInForce();
            details.dropped().forEach(sentence -> add(load, Kind.DROPPED, sentence, ports.now()));
            if (load.amends() != null) {
                recount(history.of(storage.files().get(Objects.requireNonNull(load.file()))));
            } else {
                noteRejects(load, load.counts().rejected(), ports.now());
                columns = Optional.of(noteColumns(feed, load, details.leftOut(), columns));
            }
        }
        if (!columns.equals(before)) {
            memory.keepLeftOut(feed, columns.orElseThrow());
        }
    }

    private void recount(LoadedFile file) {
        Instant since = remove(file, Set.of(Kind.REJECTS)).stream()
                .map(FileWarning::since)
                .findAny()
                .orElse(ports.now());
        List<Load> loads = file.standingLoads().stream()
                .filter(load -> load.counts().rejected() > 0)
                .toList();
        for (Load load : loads) {
            noteRejects(load, storage.rejects().countOpen(load.id()), since);
        }
    }

    private void noteRejects(Load load, long open, Instant since) {
        if (open > 0) {
            add(
                    load,
                    Kind.REJECTS,
                    (open == 1 ? "1 bad row was" : open + " bad rows were") + " not loaded. Correct and replay "
                            + (open == 1 ? "it." : "them."),
                    since);
        }
    }

    /** What a feed's first file has besides the layout's columns is taken to be left out on purpose. */
    private ProjectMemory.LeftOut noteColumns(
            Feed feed, Load load, List<String> leftOut, Optional<ProjectMemory.LeftOut> before) {
        if (before.isEmpty()) {
            return new ProjectMemory.LeftOut(leftOut, List.of());
        }
        List<String> known = before.get().known();
        List<String> reported = before.get().reported();
        if (!reported.isEmpty() && Collections.disjoint(reported, leftOut)) {
            storage.files().warnings(feed.project()).stream()
                    .filter(warning -> warning.kind() == Kind.COLUMNS
                            && storage.files().get(warning.file()).feed().equals(feed))
                    .forEach(storage::remove);
            known = ListUtils.removeAll(known, reported);
            reported = List.of();
        }
        List<String> added = ListUtils.removeAll(leftOut, known);
        if (!added.isEmpty()) {
            add(
                    load,
                    Kind.COLUMNS,
                    "The sender has added " + String.join(", ", added) + ", which the layout lacks and no output gets.",
                    ports.now());
        }
        return new ProjectMemory.LeftOut(ListUtils.union(known, added), ListUtils.union(reported, added));
    }

    void noteIncomplete(Load load, String why) {
        add(load, Kind.INCOMPLETE, why, ports.now());
    }

    void noteHalfWithdrawn(Load load, String why) {
        add(load, Kind.HALF_WITHDRAWN, why, ports.now());
    }

    /** For loads of one run. */
    void removeIncomplete(List<Load> loads) {
        storage.files().warnings(loads.getFirst().project()).stream()
                .filter(warning -> warning.kind() == Kind.INCOMPLETE
                        && warning.run() == loads.getFirst().run())
                .forEach(storage::remove);
    }

    private void add(Load load, Kind kind, String message, Instant since) {
        storage.add(new FileWarning(load, kind, message, since));
    }

    /** Returns those that it has removed. */
    List<FileWarning> remove(LoadedFile file, Set<Kind> kinds) {
        List<FileWarning> found = storage.files().warnings(file.head().project()).stream()
                .filter(warning -> kinds.contains(warning.kind())
                        && file.records().stream().anyMatch(record -> record.id() == warning.file()))
                .toList();
        found.forEach(storage::remove);
        return found;
    }

    /** A person has seen them. Bad rows are given up, though they can still be replayed. So are missing rows, for good. */
    public void dismiss(String project, Predicate<FileWarning> which) {
        for (FileWarning warning :
                storage.files().warnings(project).stream().filter(which).toList()) {
            Stream<Long> loads = storage.loads().ofFiles(List.of(warning.file())).stream()
                    .filter(load -> load.run() == warning.run())
                    .map(Load::id);
            if (warning.kind() == Kind.REJECTS) {
                loads.forEach(storage.rejects()::giveUp);
            } else if (warning.kind() == Kind.INCOMPLETE) {
                refuseDuringRetry(project);
                loads.forEach(storage.blocks()::deletePublished);
            }
            storage.remove(warning);
        }
    }

    /** It may be reading the rows that would be deleted. */
    private void refuseDuringRetry(String project) {
        storage.runs().open(project).stream()
                .filter(run -> run.wishes().action() != null)
                .findAny()
                .ifPresent(run -> {
                    throw new ConflictException(
                            "Run " + run.id() + " may be adding these rows. Wait for it, or cancel it.");
                });
    }
}
