package io.filebus.engine;

import io.filebus.engine.Verdict.Admitted;
import io.filebus.folder.Digests;
import io.filebus.folder.Fingerprint;
import io.filebus.folder.Folder;
import io.filebus.folder.Stamp;
import io.filebus.ledger.FileCause;
import io.filebus.ledger.FileEvent;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Run;
import io.filebus.ledger.Storage;
import io.filebus.ledger.Waiver;
import io.filebus.operator.Flow;
import io.filebus.pickup.Archiver;
import io.filebus.pickup.FeedOrder;
import io.filebus.pickup.Pickup;
import io.filebus.project.Documents;
import io.filebus.project.InputFile;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Looks at claimed files as they are now, and gives each either a load or its outcome. */
final class Admission {
    private static final int MOST_CRASHES = 8;

    /** From this size on, a file's digest takes long enough to be worked out beside its load. */
    private static final long LARGE_BYTES = 16 << 20;

    /** A claimed file as it is now. Its digest is null if that is to be worked out while it loads. */
    record Candidate(
            LedgerFile file,
            Flow flow,
            Pickup pickup,
            Path path,
            Stamp stamp,
            long zeros,
            @Nullable String sha256) {}

    private final Ports ports;
    private final Storage storage;
    private final Leases leases;
    private final Flows flows;
    private final ProjectMemory memory;
    private final FeedHistory history;
    private final FirstParts firstParts;
    private final Committer committer;
    private final AbandonedLoads abandoned;

    Admission(
            Ports ports,
            Leases leases,
            Flows flows,
            ProjectMemory memory,
            FeedHistory history,
            FirstParts firstParts,
            Committer committer,
            AbandonedLoads abandoned) {
        this.firstParts = firstParts;
        this.ports = ports;
        this.storage = ports.storage();
        this.leases = leases;
        this.flows = flows;
        this.memory = memory;
        this.history = history;
        this.committer = committer;
        this.abandoned = abandoned;
    }

    /**
     * Returns the ids of the records that got a load. It stops early, leaving the rest claimed, at a file whose outcome
     * depends on an earlier one of the group, and where order matters after one that must wait.
     */
    Set<Long> admit(Execution execution, List<FileUnit> group, Map<String, Pickup> inputs, boolean ordered) {
        Map<Long, Verdict> verdicts = new LinkedHashMap<>();
        List<List<Candidate>> units = new ArrayList<>();
        Set<String> names = new HashSet<>();
        Map<String, Boolean> digests = new HashMap<>();
        for (FileUnit unit : group) {
            execution.check();
            List<Candidate> found = look(execution, unit, inputs, verdicts);
            if (found.isEmpty() ? ordered : !names.add(unit.first().name()) || awaitsTwin(found, digests)) {
                break;
            }
            units.add(found);
        }
        List<Candidate> candidates = units.stream().flatMap(List::stream).toList();
        Map<Long, Candidate> byId = new HashMap<>();
        candidates.forEach(candidate -> byId.put(candidate.file().id(), candidate));
        try (var rules = new AdmissionRules(execution, ports, flows, memory, history, firstParts, candidates)) {
            units.forEach(unit -> verdicts.putAll(rules.judge(unit)));
        }
        if (execution.followsAbandon()) {
            List<Load> open = abandoned.open(execution.run().project());
            units.forEach(unit -> abandoned
                    .obstacle(open, unit, verdicts)
                    .ifPresent(stop -> unit.forEach(one -> verdicts.computeIfPresent(
                            one.file().id(), (id, verdict) -> verdict instanceof Admitted ? stop : verdict))));
        }
        Set<Long> admitted = new HashSet<>();
        leases.fenced(execution, run -> {
            Map<Long, Load> interrupted = new HashMap<>();
            if (execution.resumed()) {
                storage.loads().ofRun(run.id(), Load.State.STAGING).forEach(load -> interrupted.put(load.file(), load));
            }
            Map<Long, LedgerFile> changing = storage.files()
                    .byId(verdicts.keySet().stream()
                            .filter(id -> changesRecord(verdicts.get(id), byId.get(id)))
                            .toList());
            changing.forEach((id, file) -> record(run, file, Objects.requireNonNull(verdicts.get(id)), byId.get(id)));
            Map<String, String> readWith = new HashMap<>();
            for (Candidate one : candidates) {
                if (verdicts.get(one.file().id()) instanceof Admitted verdict) {
                    String settings = readWith.computeIfAbsent(one.file().operator(), name -> readWith(one.pickup()));
                    Load load = begin(execution, one, verdict, settings);
                    Load earlier = interrupted.get(one.file().id());
                    if (earlier != null && earlier.binding().equals(load.binding())) {
                        interrupted.remove(one.file().id());
                    } else {
                        storage.add(load);
                    }
                    admitted.add(one.file().id());
                }
            }
            interrupted.values().forEach(committer::discard);
        });
        return admitted;
    }

    /**
     * Whether its outcome depends on that of an earlier file of the group with the same bytes. It does not once the ledger
     * has loaded those bytes.
     *
     * @param met the group's digests so far, each with whether the ledger is known to have it
     */
    private boolean awaitsTwin(List<Candidate> unit, Map<String, Boolean> met) {
        String digest = unit.getFirst().sha256();
        if (digest == null
                || unit.stream().allMatch(one -> one.pickup().input().duplicates() == InputFile.Duplicates.LOAD)
                || met.putIfAbsent(digest, false) == null) {
            return false;
        }
        return !met.compute(
                digest,
                (same, known) -> Boolean.TRUE.equals(known)
                        || unit.stream()
                                .noneMatch(one -> storage.files()
                                        .loadedWith(one.file().feed(), List.of(digest))
                                        .isEmpty()));
    }

    /** The record of a file that is simply to load learns its digest with its outcome. */
    private static boolean changesRecord(@Nullable Verdict verdict, @Nullable Candidate found) {
        return !(verdict instanceof Admitted admitted)
                || admitted.supersedes() != null
                || found == null
                || found.file().grewFrom() != null
                || found.file().loadId() != null
                || found.zeros() != found.file().zeros()
                || !found.stamp().equals(found.file().stamp());
    }

    private void record(Run run, LedgerFile file, Verdict verdict, @Nullable Candidate found) {
        Instant now = ports.now();
        if (found != null) {
            file.identify(found.stamp(), found.sha256());
            file.endsInZeros(found.zeros());
        }
        switch (verdict) {
            case Admitted admitted -> {
                if (admitted.amends() != null) {
                    // The file that it was found to grow from may have grown too since then.
                    file.grewFrom(admitted.amends().head());
                } else if (file.grewFrom() != null && !history.comesBack(file)) {
                    file.standAlone();
                }
                if (admitted.supersedes() != null && found != null) {
                    file.orderAfter(FeedOrder.place(found.pickup().input(), admitted.supersedes())
                            .time());
                }
            }
            case Verdict.Longer longer -> {
                Optional.ofNullable(longer.shorter()).ifPresent(file::grewFrom);
                if (longer.paused()) {
                    file.markPause();
                }
            }
            case Verdict.Decided decided -> {
                if (decided.failure() == null
                        && decided.event() instanceof FileEvent.Held held
                        && file.waives(Waiver.ASKED)
                        && file.unit().getFirst() == file.id()) {
                    run.fail(file.name() + " is held. " + held.reason());
                }
                file.apply(decided.event(), now);
                if (decided.event() instanceof FileEvent.Skipped && found != null) {
                    Archiver.schedule(file, found.pickup().input(), now);
                }
                Optional.ofNullable(decided.failure()).ifPresent(run::fail);
                firstParts.schedule(decided.firstPart());
            }
        }
    }

    /** Empty if the file cannot be read now, which is then its verdict. */
    private List<Candidate> look(
            Execution execution, FileUnit unit, Map<String, Pickup> inputs, Map<Long, Verdict> verdicts) {
        LedgerFile first = unit.first();
        Verdict verdict;
        try {
            Folder folder = Objects.requireNonNull(inputs.get(first.operator())).folder();
            Path path = folder.resolve(Objects.requireNonNull(first.location()));
            Stamp stamp = Stamp.of(path).orElse(null);
            if (first.crashes() >= MOST_CRASHES) {
                String why = "Set aside: Filebus broke down " + first.crashes()
                        + " times while reading it. The log may say why.";
                verdict = new Verdict.Decided(new FileEvent.Held(FileCause.CRASHES, why), first.name() + ": " + why);
            } else if (stamp == null && !Files.isDirectory(folder.base())) {
                throw new NoSuchFileException(folder.base().toString());
            } else if (stamp == null) {
                verdict = new Verdict.Decided(
                        new FileEvent.Vanished(), first.name() + " was gone before it could be read.");
            } else if (first.present() && !stamp.equals(first.stamp())) {
                verdict = new Verdict.Decided(
                        new FileEvent.Changed(stamp, "It changed before it was read, and must settle again."),
                        first.waivers().isEmpty() ? null : first.name() + " is still being written.");
            } else if (!first.present() && !first.waives(Waiver.ASKED) && !stamp.resembles(first.stamp())) {
                verdict = changedUnseen(
                        execution.run(), first, Objects.requireNonNull(inputs.get(first.operator())), path, stamp);
            } else {
                long zeros = Fingerprint.zerosBefore(path, stamp.size());
                String digest = hashesLater(unit, Objects.requireNonNull(inputs.get(first.operator())), stamp)
                        ? null
                        : Digests.of(path, stamp.size(), execution::check);
                return unit.records().stream()
                        .map(file -> new Candidate(
                                file,
                                execution.graph().flow(file.operator()),
                                Objects.requireNonNull(inputs.get(file.operator())),
                                path,
                                stamp,
                                zeros,
                                digest))
                        .toList();
            }
        } catch (IOException e) {
            verdict = Verdict.unreadable(first, e);
        }
        for (long id : unit.ids()) {
            verdicts.put(id, verdict);
        }
        return List.of();
    }

    /** No scan tells when this file has stood still, so it gets the longest time for that. */
    private Verdict changedUnseen(Run run, LedgerFile file, Pickup pickup, Path path, Stamp stamp) throws IOException {
        Optional<Fingerprint> earlier = file.fingerprint();
        if (earlier.isPresent() && !earlier.get().isStartOf(path)) {
            return new Verdict.Decided(
                    new FileEvent.Held(FileCause.CHANGED, "It changed while it waited to be read again."), null);
        }
        Instant readAt = ports.now().plus(pickup.input().longSettleTime());
        return new Verdict.Decided(
                new FileEvent.Grew(stamp, readAt, "It changed before it was read, and must settle again."),
                run.cause() == Run.Cause.RETRY ? null : file.name() + " is still being written.");
    }

    /** Only if no decision before the commit needs the digest. */
    private boolean hashesLater(FileUnit unit, Pickup pickup, Stamp stamp) {
        LedgerFile file = unit.first();
        if (stamp.size() < LARGE_BYTES || unit.records().size() > 1 || file.loadId() != null) {
            return false;
        }
        List<String> sameSize = storage.files().loadedOfSize(file.feed(), stamp.size());
        return pickup.input().duplicates() == InputFile.Duplicates.LOAD
                ? !sameSize.contains(file.name())
                : sameSize.isEmpty();
    }

    /** What, besides the project's version and its parameters, decides the rows. */
    private String readWith(Pickup pickup) {
        return memory.layout(pickup.feed().project(), pickup.input()) + ""
                + ports.endpoints().encodingHint(pickup.connection());
    }

    /** A load that an earlier worker began is resumed only under the same binding. */
    private Load begin(Execution execution, Candidate one, Admitted verdict, String readWith) {
        LedgerFile file = one.file();
        String arrival = one.pickup().folder().base().resolve(file.name()).toString();
        LoadedFile amended = verdict.amends();
        JsonObject values = amended != null
                ? amended.parameters().json()
                : execution
                        .parameters()
                        .withKnown(carriedBefore(verdict.supersedes(), one.flow()))
                        .with(Map.of(one.pickup().input().pathParameter(), Documents.JSON.createValue(arrival)))
                        .json();
        int version = amended != null ? amended.version() : execution.project().version();
        // Without a digest, only a stamp that no writer can forge shows that the file is still the same.
        Object content =
                one.sha256() != null ? one.sha256() : one.stamp().changedNanos() != 0 ? one.stamp() : UUID.randomUUID();
        String binding = Digests.of(content + " " + version + values + readWith
                + file.waivers().stream().sorted().toList());
        String operator = amended != null ? amended.flow().input().name() : file.operator();
        var load = new Load(
                execution.run(),
                version,
                new Load.Subject(operator, file.id(), file.name(), one.sha256(), binding),
                values,
                ports.now());
        Optional.ofNullable(amended)
                .ifPresent(earlier -> load.amend(earlier.head().id()));
        Optional.ofNullable(verdict.supersedes()).ifPresent(earlier -> load.supersede(earlier.id()));
        return load;
    }

    /** A file that supersedes another is read with the kept values that the other one found. */
    private Map<String, JsonValue> carriedBefore(@Nullable LedgerFile superseded, Flow flow) {
        return superseded == null || flow.carriedParameters().isEmpty()
                ? Map.of()
                : history.of(superseded).carriedBefore();
    }
}
