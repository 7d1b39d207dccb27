package io.filebus.engine;

import io.filebus.detect.Ending;
import io.filebus.fault.Faults;
import io.filebus.folder.Stamp;
import io.filebus.ledger.Batches;
import io.filebus.ledger.FileCause;
import io.filebus.ledger.FileEvent;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.Load;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Run;
import io.filebus.ledger.Storage;
import io.filebus.ledger.Waiver;
import io.filebus.operator.Flow;
import io.filebus.pickup.FeedOrder;
import io.filebus.pickup.FolderScanner;
import io.filebus.pickup.Pickup;
import io.filebus.pickup.Pickups;
import io.filebus.pickup.Readiness;
import io.filebus.project.InputFile;
import io.filebus.project.InputFile.Recognition;
import io.filebus.project.InvalidException;
import io.filebus.project.OutputParameters;
import io.filebus.project.Parameter;
import io.filebus.project.Project;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses a run's files and marks them as its own, and lets go of those that it does not get to. */
public final class Claims {
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(60);
    private static final Duration NAP = Duration.ofMillis(100);

    private final Ports ports;
    private final Storage storage;
    private final Leases leases;
    private final FolderScanner scanner;
    private final Pickups pickups;
    private final Flows flows;
    private final ProjectMemory memory;

    Claims(Ports ports, Leases leases, FolderScanner scanner, Pickups pickups, Flows flows, ProjectMemory memory) {
        this.ports = ports;
        this.storage = ports.storage();
        this.leases = leases;
        this.scanner = scanner;
        this.pickups = pickups;
        this.flows = flows;
        this.memory = memory;
    }

    /** Whether a run must be given the file's path. An operator that sets it may also find that there is no file. */
    public static boolean mustBeNamed(Project project, InputFile input) {
        return input.recognition() == Recognition.PARAMETER
                && project.operatorsOf(OutputParameters.class).stream()
                        .flatMap(output -> output.parameters().stream())
                        .noneMatch(setting -> setting.name().equals(input.pathParameter()));
    }

    /** For an input that reads the file that its parameter names, when that has no value. */
    public static InvalidException unnamed(InputFile input) {
        return new InvalidException("parameters." + input.pathParameter(), "is required: it names the file to read");
    }

    /** The records that the run has still to load in this flow's turn. They are chosen once, by its first worker. */
    List<LedgerFile> claim(Execution execution, Flow flow, Pickup pickup) throws IOException {
        Run run = execution.run();
        if (run.claimed()) {
            return storage.files().claimedBy(run);
        }
        Project project = execution.project().document();
        InputFile input = pickup.input();
        var shared = new SharedFiles(
                execution.project(), execution.graph(), flow, pickup, execution.parameters(), pickups, run.cause());
        boolean alone = project.operatorsOf(InputFile.class).size() == 1;
        boolean asked = !run.subject().isEmpty()
                && (alone
                        || storage.files().byId(run.subject()).values().stream()
                                .anyMatch(file -> file.feed().equals(pickup.feed())));
        if (asked) {
            return claimAll(execution, pickup, shared, run.subject());
        }
        Optional<String> named = SharedFiles.named(project, pickup, execution.parameters(), run.cause());
        // It has had its one file if another input has read that with it.
        if (!alone && (named.isPresent() || input.recognitionInForce() != Recognition.ALL) && hasRead(run, input)) {
            return List.of();
        }
        if (named.isPresent()) {
            return claimNamed(execution, pickup, shared, named.get());
        }
        if (run.cause() != Run.Cause.FILE && run.cause() != Run.Cause.RETRY && mustBeNamed(project, input)) {
            throw unnamed(input);
        }
        if (run.cause() == Run.Cause.RETRY || input.recognition() == Recognition.PARAMETER) {
            return List.of();
        }
        return claimAll(execution, pickup, shared, found(execution, flow, pickup, shared));
    }

    private boolean hasRead(Run run, InputFile input) {
        return storage.loads().ofRun(run.id(), Load.State.LOADED, Load.State.HELD).stream()
                .anyMatch(load -> load.operator().equals(input.name()));
    }

    private List<Long> found(Execution execution, Flow flow, Pickup pickup, SharedFiles shared) throws IOException {
        FolderScanner.Scan scan = scanner.scan(pickup, execution.project().version());
        // No scan may have been watching, so a run gives the files it has just met their time to settle.
        Instant latest = ports.now().plus(LONGEST_WAIT);
        // Only the second scan can find that a file looks unfinished, which then gets more time.
        for (int waits = 0; waits < 2 && execution.run().cause() != Run.Cause.FILE; waits++) {
            if (scan.settling() != null && (waits == 0 || scan.unfinished() != null)) {
                pause(execution, scan.settling(), latest);
                scan = scanner.scan(pickup, execution.project().version());
            }
        }
        List<LedgerFile> ready = new ArrayList<>(scan.ready(pickup.input(), flows.keepsOrder(flow)));
        // No scan finds an upload or an archived file that waits for a retry.
        storage.files().inState(pickup.feed(), State.WAITING).stream()
                .filter(file -> !file.present() && hasSameValues(execution, file))
                .filter(file ->
                        !file.waitsAfterGrowth() || !ports.now().isBefore(Objects.requireNonNull(file.retryAt())))
                .forEach(ready::add);
        ready.sort(FeedOrder.ofFiles(pickup.input()));
        return shared.next(ready, flows.keepsOrder(flow), ports.now()).stream()
                .map(LedgerFile::id)
                .toList();
    }

    /** A file that was handed in with other values of the parameters waits for a run that has those. */
    private boolean hasSameValues(Execution execution, LedgerFile file) {
        Map<String, JsonValue> own = pickups.parametersForRetry(execution.project(), file);
        return execution.project().document().declaredParameters().stream()
                .map(Parameter::name)
                .filter(own::containsKey)
                .allMatch(name -> Objects.equals(
                        own.get(name), execution.run().startParameters().get(name)));
    }

    private List<LedgerFile> claimAll(Execution execution, Pickup pickup, SharedFiles shared, List<Long> ids) {
        List<LedgerFile> claimed = new ArrayList<>();
        List<List<Long>> batches = Batches.of(ids);
        for (List<Long> batch : batches) {
            leases.fenced(execution, run -> {
                for (LedgerFile file : storage.files().byId(batch).values()) {
                    if (file.state() == State.WAITING && file.feed().equals(pickup.feed()) && file.location() != null) {
                        claimed.addAll(claimUnit(run, file, shared));
                    }
                }
                if (batch.equals(batches.getLast())) {
                    run.markClaimed();
                }
            });
        }
        // An earlier worker may have claimed some batches.
        return execution.resumed() ? storage.files().claimedBy(execution.run()) : claimed;
    }

    private List<LedgerFile> claimNamed(Execution execution, Pickup pickup, SharedFiles shared, String location)
            throws IOException {
        Path path = pickup.folder().resolve(location);
        Optional<Run.HandedIn> handedIn = Optional.ofNullable(
                execution.run().wishes().files().get(pickup.input().name()));
        Stamp stamp = Stamp.of(path).orElseThrow(() -> new IOException(path + " is not there, or is not a file"));
        Ending ending = handedIn.map(Run.HandedIn::name).isEmpty() ? settle(execution, pickup, location, stamp) : null;
        Set<Waiver> waivers = new HashSet<>(repeats(pickup.input()));
        if (handedIn.filter(Run.HandedIn::anyway).isPresent()) {
            waivers.add(Waiver.ANYWAY);
        }
        List<LedgerFile> claimed = new ArrayList<>();
        leases.fenced(execution, run -> {
            LedgerFile file = open(pickup, location, handedIn.map(Run.HandedIn::name), stamp, waivers);
            file.endsWith(ending);
            claimed.addAll(claimUnit(run, file, shared));
            run.markClaimed();
        });
        return claimed;
    }

    /** Gives a named file its time to stand still, as far as its own time does not show that it has. Returns its ending. */
    private @Nullable Ending settle(Execution execution, Pickup pickup, String location, Stamp stamp)
            throws IOException {
        Ending ending = Readiness.vouchesFor(pickup.markerOf(location), stamp)
                ? null
                : pickup.endingOf(pickup.folder().resolve(location));
        Instant now = ports.now();
        Instant since = Collections.min(List.of(stamp.touched(), now));
        boolean lineEnds = ending != null && memory.expectsLineEnd(pickup.feed());
        if (Readiness.after(pickup, since, ending, lineEnds, now) instanceof Readiness.Settling settling) {
            pause(
                    execution,
                    settling.until(),
                    settling.unfinished() == null ? now.plus(LONGEST_WAIT) : settling.until());
            // In the input's own folder a change is the ledger's business, and the file is taken up again.
            if (!pickup.covers(location)
                    && !Stamp.of(pickup.folder().resolve(location)).equals(Optional.of(stamp))) {
                throw new IOException(location + " is still being written");
            }
        }
        return ending;
    }

    /** These inputs read the file that they are given on every run, whatever the ledger says of it. */
    private static Set<Waiver> repeats(InputFile input) {
        return input.recognition() == Recognition.PARAMETER || input.recognition() == Recognition.TEMPLATE
                ? Set.of(Waiver.REPEAT)
                : Set.of();
    }

    /** A waiting record for a file that no scan has brought. Wherever it lies now, it keeps the name that it came with. */
    private LedgerFile open(Pickup pickup, String location, Optional<String> name, Stamp stamp, Set<Waiver> waivers) {
        Instant now = ports.now();
        List<LedgerFile> there = recordsAt(pickup, location);
        LedgerFile file = there.stream()
                .filter(known -> known.state() == State.WAITING || known.ignored())
                .findAny()
                .orElse(null);
        if (file == null) {
            String known = there.stream()
                    .filter(old -> old.stamp().resembles(stamp))
                    .map(LedgerFile::name)
                    .findAny()
                    .orElse(location.replace(Pickup.UPLOADS, ""));
            file = new LedgerFile(pickup.feed(), name.orElse(known), location, stamp, now);
            there.forEach(LedgerFile::displace);
            storage.add(file);
            file.inScannedFolder(pickup.covers(location));
        }
        if (file.ignored() || !file.stamp().equals(stamp)) {
            file.apply(new FileEvent.Changed(stamp, ""), now);
        }
        file.apply(new FileEvent.Requested(waivers, stamp), now);
        return file;
    }

    private List<LedgerFile> recordsAt(Pickup pickup, String location) {
        return storage.files().at(location).stream()
                .filter(known -> known.feed().equals(pickup.feed()))
                .toList();
    }

    /** Claims the file for each input that reads it, but for one that has had its outcome for the same content. */
    private List<LedgerFile> claimUnit(Run run, LedgerFile file, SharedFiles shared) {
        Map<LedgerFile, InputFile> unit = new LinkedHashMap<>();
        List<LedgerFile> stopped = new ArrayList<>();
        for (SharedFiles.Reader reader : shared.of(file)) {
            Pickup pickup = reader.pickup();
            if (pickup.feed().equals(file.feed())) {
                unit.put(file, pickup.input());
                continue;
            }
            String location = reader.locations().apply(Objects.requireNonNull(file.location()));
            Optional<LedgerFile> theirs = recordsAt(pickup, location).stream()
                    .filter(known -> !known.ignored() && known.stamp().resembles(file.stamp()))
                    .findAny();
            if (theirs.isPresent() && theirs.get().state() == State.WAITING) {
                theirs.get().restamp(file.stamp());
                unit.put(theirs.get(), pickup.input());
            } else if (theirs.filter(known -> wasStoppedAlone(known, file)).isPresent()) {
                stopped.add(theirs.get());
                theirs.get().restamp(file.stamp());
                unit.put(theirs.get(), pickup.input());
            } else if (theirs.isEmpty()
                    || (file.run() == null
                            && (file.retryAt() != null || !theirs.get().stamp().equals(file.stamp())))) {
                Set<Waiver> waivers = new HashSet<>(file.waivers());
                waivers.remove(Waiver.REPEAT);
                reader.named().ifPresent(named -> waivers.addAll(repeats(pickup.input())));
                unit.put(
                        open(
                                pickup,
                                location,
                                Optional.of(reader.locations().apply(file.name())),
                                file.stamp(),
                                waivers),
                        pickup.input());
            }
        }
        List<Long> claimed = unit.keySet().stream().map(LedgerFile::id).toList();
        // An input that has had its outcome stays in the unit, to be archived and withdrawn with the others.
        List<Long> ids = file.unit().containsAll(claimed) ? file.unit() : claimed;
        unit.keySet().stream()
                .filter(record -> record.run() == null)
                .forEach(record -> unit.keySet().forEach(record::seenWith));
        if (!stopped.isEmpty() && !file.waives(Waiver.ASKED)) {
            stopLike(stopped.getFirst(), unit.keySet(), ids);
            return List.of();
        }
        stopped.forEach(record -> record.apply(new FileEvent.Requested(file.waivers(), file.stamp()), ports.now()));
        unit.forEach((record, input) -> record.apply(
                new FileEvent.Claimed(run.id(), FeedOrder.place(input, record).time(), ids), ports.now()));
        return List.copyOf(unit.keySet());
    }

    /** A run that is cancelled before it starts may know the file's record of only one input. */
    private static boolean wasStoppedAlone(LedgerFile theirs, LedgerFile file) {
        return (file.retryAt() == null || file.waives(Waiver.ASKED))
                && (theirs.cause() == FileCause.CANCELLED || theirs.cause() == FileCause.DISMISSED)
                && theirs.stamp().equals(file.stamp());
    }

    /** What a person has decided about a file holds for all its inputs. */
    private void stopLike(LedgerFile stopped, Set<LedgerFile> unit, List<Long> ids) {
        String why = Objects.requireNonNull(stopped.reason());
        FileEvent event = stopped.state() == State.HELD
                ? new FileEvent.Held(FileCause.CANCELLED, why)
                : new FileEvent.Skipped(FileCause.DISMISSED, why);
        for (LedgerFile record : unit) {
            record.uniteWith(ids);
            if (record.state() == State.WAITING) {
                record.apply(event, ports.now());
            }
        }
    }

    private void pause(Execution execution, Instant wanted, Instant latest) {
        Instant end = Collections.min(List.of(wanted, latest)).plusMillis(2);
        for (Instant now = ports.now(); now.isBefore(end); now = ports.now()) {
            execution.check();
            ports.host().pause(Collections.min(List.of(Duration.between(now, end), NAP)));
        }
    }

    /** The fault was not the files' own: they stay where they are, and are tried again. Only one being read can be to blame. */
    void postpone(Run run, Throwable fault, Set<Long> beingRead) {
        for (LedgerFile file : storage.files().claimedBy(run)) {
            postpone(file, fault, beingRead.contains(file.id()), ports.now());
        }
    }

    static void postpone(LedgerFile file, Throwable fault, boolean suspect, Instant now) {
        if (suspect && Faults.unexpected(fault)) {
            file.countCrash();
        }
        file.apply(new FileEvent.Postponed("Not loaded yet, and to be tried again: " + Faults.explain(fault)), now);
    }

    /** Cancelled means not loaded: a file waits again only where nothing but a person's run would take it. */
    void cancel(Run run) {
        boolean triggered = ports.projects()
                .find(run.project())
                .filter(project -> project.document().triggered())
                .isPresent();
        List<LedgerFile> files = new ArrayList<>(storage.files().claimedBy(run));
        if (run.kind() == Run.Kind.LOAD && (run.wishes().action() == null || run.bound())) {
            List<Long> units = storage.files().byId(run.subject()).values().stream()
                    .flatMap(file -> file.unit().stream())
                    .distinct()
                    .toList();
            storage.files().byId(units).values().stream()
                    .filter(file -> file.state() == State.WAITING)
                    .forEach(files::add);
        }
        String why = "Run " + run.id() + " was cancelled.";
        for (LedgerFile file : files) {
            boolean waits = !triggered && file.present() && file.waivers().isEmpty();
            file.apply(waits ? new FileEvent.Waits(why) : new FileEvent.Held(FileCause.CANCELLED, why), ports.now());
        }
    }

    /** Lets go of the files behind one that must load before them. */
    void releaseBehind(Execution execution, String first) {
        var event = new FileEvent.Waits("Waiting for " + first + ", which must load first.");
        leases.fenced(execution, run -> storage.files().claimedBy(run).forEach(file -> file.apply(event, ports.now())));
    }
}
