package io.filebus.engine;

import io.filebus.database.Targets;
import io.filebus.engine.Admission.Candidate;
import io.filebus.engine.SavedAgain.Match;
import io.filebus.engine.Verdict.Admitted;
import io.filebus.engine.Verdict.Decided;
import io.filebus.engine.Verdict.Longer;
import io.filebus.ledger.AfterReadStep;
import io.filebus.ledger.Feed;
import io.filebus.ledger.FileCause;
import io.filebus.ledger.FileEvent;
import io.filebus.ledger.FileRecords;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Waiver;
import io.filebus.output.Output;
import io.filebus.output.Output.Ability;
import io.filebus.pickup.FeedOrder;
import io.filebus.project.AfterRead;
import io.filebus.project.InputFile;
import io.filebus.project.InputFile.Duplicates;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a new file from a re-send, a copy, a correction and a grown one, by what the ledger has loaded. */
final class AdmissionRules implements AutoCloseable {

    private final Execution execution;
    private final Flows flows;
    private final FeedHistory history;
    private final FirstParts firstParts;
    private final Targets targets;
    private final Map<Feed, Map<String, LedgerFile>> latestByName = new HashMap<>();
    private final Map<Feed, Map<String, List<LedgerFile>>> byDigest = new HashMap<>();
    private final Map<Long, Match> matches = new HashMap<>();
    private Optional<ProjectMemory.Restored> restored = Optional.empty();

    /** Reads all that the ledger has against the group in one transaction. */
    AdmissionRules(
            Execution execution,
            Ports ports,
            Flows flows,
            ProjectMemory memory,
            FeedHistory history,
            FirstParts firstParts,
            List<Candidate> group) {
        this.firstParts = firstParts;

        this.execution = execution;
        this.flows = flows;
        this.history = history;
        this.targets = new Targets(execution.databases(), "filebus");
        FileRecords ledger = ports.storage().files();
        ports.storage()
                .inTransaction(() -> group.stream()
                        .collect(Collectors.groupingBy(one -> one.file().feed()))
                        .forEach((feed, some) -> {
                            restored = memory.restored(feed.project());

                            latestByName.put(
                                    feed,
                                    ledger.latestLoaded(
                                            feed,
                                            some.stream()
                                                    .map(one -> one.file().name())
                                                    .toList()));
                            List<String> digests = some.stream()
                                    .filter(one -> one.pickup().input().duplicates() != Duplicates.LOAD
                                            && !one.file().waives(Waiver.REPEAT))
                                    .map(Candidate::sha256)
                                    .filter(Objects::nonNull)
                                    .toList();
                            byDigest.put(
                                    feed,
                                    ledger.loadedWith(feed, digests).stream()
                                            .collect(Collectors.groupingBy(
                                                    earlier -> String.valueOf(earlier.sha256()))));
                        }));
    }

    /** By record. What stops the file for one input stops it for all, unless that input has loaded it before. */
    Map<Long, Verdict> judge(List<Candidate> unit) {
        Map<Long, Verdict> verdicts = new LinkedHashMap<>();
        for (Candidate one : unit) {
            try {
                verdicts.put(one.file().id(), judge(one, unit));
            } catch (IOException | SQLException e) {
                verdicts.put(one.file().id(), Verdict.unreadable(one.file(), e));
            }
        }
        Optional<Longer> grown = verdicts.values().stream()
                .flatMap(verdict -> Stream.ofNullable(verdict instanceof Longer longer ? longer : null))
                .findFirst();
        if (grown.isPresent()) {
            LedgerFile shorter = Objects.requireNonNull(grown.get().shorter());
            // An input that would have taken the longer file as a new one takes it as growth where another does.
            for (Candidate one : unit) {
                Optional<LedgerFile> own =
                        latest(one).filter(latest -> Objects.equals(latest.sha256(), shorter.sha256()));
                verdicts.computeIfPresent(
                        one.file().id(),
                        (id, verdict) -> verdict instanceof Longer
                                ? verdict
                                : new Longer(
                                        verdict instanceof Admitted ? own.orElse(null) : null,
                                        grown.get().paused()));
            }
            return verdicts;
        }
        Optional<Decided> stop = verdicts.values().stream()
                .flatMap(
                        verdict -> verdict instanceof Decided decided && !(decided.event() instanceof FileEvent.Skipped)
                                ? Stream.of(decided)
                                : Stream.empty())
                .findFirst();
        stop.ifPresent(first -> verdicts.replaceAll(
                (id, verdict) -> verdict instanceof Admitted ? new Decided(first.event(), null) : verdict));
        return verdicts;
    }

    private Optional<LedgerFile> latest(Candidate one) {
        return Optional.ofNullable(
                Objects.requireNonNull(latestByName.get(one.file().feed()))
                        .get(one.file().name()));
    }

    private Verdict judge(Candidate one, List<Candidate> unit) throws IOException, SQLException {
        LedgerFile file = one.file();
        LedgerFile latest = latest(one).orElse(null);
        boolean supersedes = Boolean.TRUE.equals(one.pickup().input().supersede()) && !file.waives(Waiver.BESIDE);
        boolean anyway = file.waives(Waiver.ANYWAY);
        Optional<LoadedFile> shorter = anyway ? Optional.empty() : history.grownFrom(file);
        if (shorter.isPresent()) {
            return growth(one, shorter.get());
        }
        if (latest != null
                && FeedHistory.cameLater(latest, file)
                && (supersedes || (file.waives(Waiver.ASKED) && !anyway))) {
            return new Decided(FeedHistory.replacedBy(latest), null);
        }
        Optional<Verdict> repeat =
                anyway || file.waives(Waiver.REPEAT) ? Optional.empty() : repeat(one, unit, latest, supersedes);
        return repeat.orElseGet(() -> new Admitted(supersedes ? latest : null, null));
    }

    private Verdict growth(Candidate one, LoadedFile shorter) throws IOException, SQLException {
        Optional<LedgerFile> same = shorter.records().stream()
                .filter(record -> Objects.equals(record.sha256(), one.sha256()))
                .findAny();
        if (same.isPresent()) {
            return resend(same.get());
        }
        if (shorter.head().isLoadedWithRecords()
                && !completes(one, shorter.head())
                && !match(one, shorter).startsAlike()) {
            return hold(
                    FileCause.CHANGED,
                    "It no longer starts with rows that are loaded, so it has no new rows to tell apart. Load it anyway to get them all.");
        }
        Optional<LedgerFile> twin = one.file().waives(Waiver.ASKED)
                ? Optional.empty()
                : twin(
                        one,
                        shorter.outputs(),
                        Boolean.TRUE.equals(one.pickup().input().supersede()));
        if (twin.isPresent()) {
            FirstParts.Fate part = firstParts.examine(execution, one.file(), true);
            return new Decided(
                    new FileEvent.Held(FileCause.REPEATS, part.reason(sameBytes(twin.get()) + ".", false)), null, part);
        }
        Optional<String> overwritten =
                one.file().waives(Waiver.ASKED) ? Optional.empty() : resentOverNewer(one, shorter);
        if (overwritten.isPresent()) {
            return hold(FileCause.REPEATS, overwritten.get());
        }
        if (shorter.loads().isEmpty()
                && !shorter.flow().project().declaredParameters().isEmpty()) {
            return hold(
                    FileCause.BLOCKED,
                    "Retention has removed the parameters that its first rows were loaded with, so it is not known where the new ones go.");
        }
        return afterRestore(one, shorter.outputs()).orElse(new Admitted(null, shorter));
    }

    /** Read whole, it would have been skipped as a re-send, and the files that came in between would have kept their rows. */
    private Optional<String> resentOverNewer(Candidate one, LoadedFile part) {
        if (!Output.any(part.outputs(), Ability.ORDERED)) {
            return Optional.empty();
        }
        InputFile input = one.pickup().input();
        for (LedgerFile sent : loadedTwins(one)) {
            PagedFiles between = history.newerThan(
                            sent.feed(), input, FeedOrder.place(input, history.placeHolder(sent)), true)
                    .where(newer ->
                            FeedOrder.of(input).compare(newer.place(), FeedOrder.place(input, part.first())) < 0);
            if (sent.name().equals(part.name())
                    && !between.isEmpty()
                    && between.where(newer -> newer.place().name().equals(sent.name()))
                            .isEmpty()) {
                return Optional.of("A re-send of the file that run " + sent.run() + " loaded. Run "
                        + part.head().run() + " took its first part for a new file while its writer paused, and so"
                        + " may have overwritten rows of the newer file "
                        + between.getLast().name()
                        + ". Send the newer files again, load them anyway, and dismiss this one.");
            }
        }
        return Optional.empty();
    }

    private List<LedgerFile> loadedTwins(Candidate one) {
        return Objects.requireNonNull(byDigest.get(one.file().feed()))
                .getOrDefault(String.valueOf(one.sha256()), List.of());
    }

    private Optional<Verdict> repeat(
            Candidate one, List<Candidate> unit, @Nullable LedgerFile latest, boolean supersedes)
            throws IOException, SQLException {
        if (latest != null && Objects.equals(one.sha256(), latest.sha256())) {
            return Optional.of(resend(latest));
        }
        List<Output> outputs = flows.outputs(one.flow(), one.pickup().parameters());
        if (latest != null && !supersedes && isLonger(one, latest, outputs)) {
            return Optional.of(new Longer(latest, isCutOff(latest, one.path()) || grewBeforeItsMove(one, latest)));
        }
        if (latest != null && !supersedes && Output.any(outputs, Ability.APPEND) && !isSnapshot(outputs)) {
            Optional<Verdict> again = savedAgain(one, unit, latest, outputs);
            if (again.isPresent()) {
                return again;
            }
        }
        Optional<LedgerFile> twin = twin(one, outputs, supersedes);
        if (twin.isPresent()) {
            return Optional.of(repeated(one, sameBytes(twin.get())));
        }
        return afterRestore(one, outputs);
    }

    private Optional<LedgerFile> twin(Candidate one, List<Output> outputs, boolean supersedes) {
        return twin(one.pickup().input(), outputs, one.file().name(), supersedes, loadedTwins(one));
    }

    private static String sameBytes(LedgerFile twin) {
        return "The same bytes as " + twin.name() + ", which run " + twin.run() + " loaded";
    }

    /** Of the loaded files with the same bytes, one that keeps a file from loading. */
    static Optional<LedgerFile> twin(
            InputFile input, List<Output> outputs, String name, boolean supersedes, List<LedgerFile> sameBytes) {
        boolean appends = Output.any(outputs, Ability.APPEND);
        // A snapshot may well return to an earlier content, which the stored bus then has twice as its history.
        boolean returns = supersedes || !appends || isSnapshot(outputs);
        return sameBytes.stream()
                .filter(earlier ->
                        input.duplicates() == Duplicates.SKIP || (appends && input.duplicates() != Duplicates.LOAD))
                .filter(earlier -> earlier.rows() > 0 || earlier.grewFrom() != null)
                .filter(earlier -> !returns || !earlier.name().equals(name))
                .findFirst();
    }

    private static boolean isSnapshot(List<Output> outputs) {
        return Output.any(outputs, Ability.REPLACE)
                && outputs.stream().allMatch(output -> !output.can(Ability.APPEND) || output.can(Ability.STORE));
    }

    /** Whether it is the loaded file with more rows, and loading it as a new file would leave an output wrong. */
    private boolean isLonger(Candidate one, LedgerFile latest, List<Output> outputs) throws IOException {
        return (Output.any(outputs, Ability.APPEND) || completesLine(one, latest, outputs)) && completes(one, latest);
    }

    /** Empty if its rows show that it is another file than the loaded one. */
    private Optional<Verdict> savedAgain(Candidate one, List<Candidate> unit, LedgerFile latest, List<Output> outputs)
            throws IOException {
        if (one.pickup().input().duplicates() == Duplicates.LOAD || !latest.isLoadedWithRecords()) {
            return Optional.empty();
        }
        Match match = matchWithLatest(one, latest);
        match = match == Match.SAME ? matchOfOthers(one, unit) : match;
        if (match == Match.LONGER) {
            return Optional.of(new Longer(latest, false));
        }
        if (match == Match.OTHER || !collectsRows(outputs)) {
            return Optional.empty();
        }
        String loaded = " the file that run " + latest.run() + " loaded";
        if (match == Match.SAME) {
            return Optional.of(repeated(one, "The same rows as" + loaded));
        }
        return Optional.of(hold(
                FileCause.REPEATS,
                "It repeats rows of" + loaded + ", and its new rows cannot be told exactly, so rows would be doubled."
                        + " Withdraw that file and then load this one anyway. If each file has all rows so far, set"
                        + " supersede and retry it. If each file is to load whole, set duplicates to load."));
    }

    private static Verdict repeated(Candidate one, String same) {
        return one.pickup().input().duplicates() == Duplicates.SKIP
                ? skip(same + ".")
                : hold(FileCause.REPEATS, same + ", so its rows would be doubled.");
    }

    /** Beside a keyed table, a written file or a queue, the stored bus is only the history of each day's whole list. */
    private static boolean collectsRows(List<Output> outputs) {
        return outputs.stream().allMatch(output -> output.can(Ability.STORE) || output.can(Ability.SET_PARAMETERS))
                || outputs.stream()
                        .anyMatch(output -> output.can(Ability.APPEND)
                                && !output.can(Ability.STORE)
                                && !output.can(Ability.PUBLISH));
    }

    /** A part of a file that is the same each day, such as a table of codes, goes with the file's other parts. */
    private Match matchOfOthers(Candidate one, List<Candidate> unit) throws IOException {
        Match all = Match.SAME;
        for (Candidate other : unit) {
            Optional<LedgerFile> latest = latest(other);
            Match match = other.equals(one) || latest.isEmpty() ? Match.SAME : matchWithLatest(other, latest.get());
            if (!match.startsAlike()) {
                return Match.OTHER;
            }
            all = match == Match.LONGER ? match : all;
        }
        return all;
    }

    private Match matchWithLatest(Candidate one, LedgerFile latest) throws IOException {
        Match match = matches.get(one.file().id());
        if (match == null) {
            match = match(one, history.of(latest));
            matches.put(one.file().id(), match);
        }
        return match;
    }

    private Match match(Candidate one, LoadedFile loaded) throws IOException {
        return new SavedAgain(loaded, one, execution::check).match();
    }

    /** A longer file may simply follow the shorter one into a keyed table, unless that one's last row was cut off. */
    private static boolean completesLine(Candidate one, LedgerFile shorter, List<Output> outputs) throws IOException {
        return Output.any(outputs, Ability.ORDERED)
                && !Output.any(outputs, Ability.REPLACE)
                && isCutOff(shorter, one.path());
    }

    private static boolean grewBeforeItsMove(Candidate one, LedgerFile shorter) {
        return shorter.location() == null
                && shorter.action().stage() == AfterReadStep.Stage.NONE
                && one.pickup().input().afterReadInForce().actionInForce() != AfterRead.Action.NONE;
    }

    static boolean isCutOff(LedgerFile shorter, Path longer) throws IOException {
        return shorter.fingerprint().orElseThrow().lineGoesOnIn(longer);
    }

    private static boolean completes(Candidate one, LedgerFile earlier) throws IOException {
        return earlier.isLoadedWithRecords()
                && earlier.fingerprint().orElseThrow().isCompletedBy(one.path());
    }

    private Optional<Verdict> afterRestore(Candidate one, List<Output> outputs) throws SQLException {
        return one.file().waives(Waiver.CHECKED)
                ? Optional.empty()
                : RestoreCheck.doubt(restored, one.file(), outputs, targets)
                        .map(doubt -> hold(FileCause.RESTORED, doubt + " Look there, and then dismiss it or load it."));
    }

    private static Verdict resend(LedgerFile loaded) {
        return skip("A re-send of the file that run " + loaded.run() + " loaded.");
    }

    private static Verdict skip(String why) {
        return new Decided(new FileEvent.Skipped(FileCause.REPEATS, why), null);
    }

    private static Verdict hold(FileCause cause, String why) {
        return new Decided(new FileEvent.Held(cause, why), null);
    }

    @Override
    public void close() {
        targets.close();
    }
}
