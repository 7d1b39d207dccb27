package io.filebus.engine;

import io.filebus.folder.Fingerprint;
import io.filebus.ledger.FileCause;
import io.filebus.ledger.FileEvent;
import io.filebus.ledger.FileWarning;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Run;
import io.filebus.ledger.Storage;
import io.filebus.ledger.Waiver;
import io.filebus.output.Output;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The loads that abandoned runs have left open, and what must wait for them. One is <em>undecided</em> while only its first
 * database knows whether it has committed, and <em>incomplete</em> while it is loaded and other outputs may lack its rows.
 * Both keep their staged blocks for {@link Finisher}.
 */
final class AbandonedLoads {
    private final Storage storage;
    private final ProjectMemory memory;
    private final Flows flows;

    AbandonedLoads(Storage storage, ProjectMemory memory, Flows flows) {
        this.storage = storage;
        this.memory = memory;
        this.flows = flows;
    }

    /** In the order in which they began. */
    List<Load> open(String project) {
        return storage.fromTransaction(() -> {
            List<Long> ids = memory.abandoned(project);
            if (ids.isEmpty()) {
                return List.of();
            }
            Set<List<Long>> warned = storage.files().warnings(project).stream()
                    .filter(warning -> warning.kind() == FileWarning.Kind.INCOMPLETE)
                    .map(warning -> List.of(warning.run(), warning.file()))
                    .collect(Collectors.toSet());
            return storage.loads().get(ids).stream()
                    .filter(load -> isUndecided(load)
                            ? canStillCount(load)
                            : warned.contains(List.of(load.run(), fileOf(load))))
                    .toList();
        });
    }

    static boolean isUndecided(Load load) {
        return load.state() == Load.State.ABANDONED;
    }

    static long fileOf(Load load) {
        return Objects.requireNonNull(load.file());
    }

    static String firstDatabase(Load load) {
        return load.outcome().orElseThrow().connections().getFirst();
    }

    /** Not once its file has been loaded anyway or replaced, or the file that it changes has gone. */
    private boolean canStillCount(Load load) {
        LedgerFile file = storage.files().get(fileOf(load));
        boolean untouched = Objects.equals(load.amends(), load.file())
                || file.state() == LedgerFile.State.WAITING
                || (Objects.equals(file.run(), load.run())
                        && (file.state() == LedgerFile.State.HELD || file.cause() == FileCause.DISMISSED));
        return untouched && earlier(load).allMatch(id -> storage.files().get(id).state() == LedgerFile.State.LOADED);
    }

    private static Stream<Long> earlier(Load load) {
        return Stream.of(load.amends(), load.supersedes()).filter(Objects::nonNull);
    }

    /** Those that a retry of the file finishes: its own, and those that committed with them. */
    List<Load> of(LedgerFile file) {
        List<Load> open = open(file.project());
        Set<Long> runs = open.stream()
                .filter(load -> file.unit().contains(fileOf(load))
                        || (file.cause() == FileCause.ABANDONED && load.name().equals(file.name())))
                .map(Load::run)
                .collect(Collectors.toSet());
        return open.stream().filter(load -> runs.contains(load.run())).toList();
    }

    /** Whether the file has an open load, so that it can be retried in any state and wherever it is. */
    boolean has(LedgerFile file) {
        return open(file.project()).stream().anyMatch(load -> file.unit().contains(fileOf(load)));
    }

    String effectOfRetry(LedgerFile file) {
        List<Load> loads = of(file);
        List<String> owed = owed(loads);
        String gives = "gives " + String.join(", ", owed) + " the rows of " + names(loads) + " that are missing there.";
        if (!isUndecided(loads.getFirst())) {
            return "It " + gives + " No output gets a row twice.";
        }
        return "Asks the database " + firstDatabase(loads.getFirst()) + " whether run "
                + loads.getFirst().run()
                + " has committed. If so, it counts that load as done" + (owed.isEmpty() ? "." : ", and " + gives)
                + (file.state() == LedgerFile.State.LOADED ? "" : " If not, it reads the file again.");
    }

    /** The outputs of committed loads that are not known to have their rows. */
    List<String> owed(List<Load> loads) {
        return loads.stream()
                .flatMap(load -> flows.outputs(load).stream()
                        .filter(output -> Publisher.owes(load, output)
                                || output.database()
                                        .filter(database -> !database.equals(firstDatabase(load)))
                                        .isPresent()))
                .map(Output::destination)
                .distinct()
                .toList();
    }

    static String names(List<Load> loads) {
        List<String> names = loads.stream()
                .map(load -> load.name().isEmpty() ? load.operator() : load.name())
                .distinct()
                .toList();
        return names.getFirst() + (names.size() > 1 ? " and " + (names.size() - 1) + " more" : "");
    }

    /** What stops a file that is otherwise admitted, for all its inputs. */
    Optional<Verdict> obstacle(List<Load> open, List<Admission.Candidate> unit, Map<Long, Verdict> verdicts) {
        for (Admission.Candidate one : unit) {
            if (verdicts.get(one.file().id()) instanceof Verdict.Admitted admitted) {
                for (Load load : open) {
                    Optional<Verdict> stop =
                            isUndecided(load) ? awaitAnswer(load, one, admitted) : awaitRest(load, admitted);
                    if (stop.isPresent()) {
                        return stop;
                    }
                }
            }
        }
        return Optional.empty();
    }

    /** A file's place in a database depends on what that has, and a copy may double rows. */
    private Optional<Verdict> awaitAnswer(Load load, Admission.Candidate one, Verdict.Admitted admitted) {
        LoadedFile amended = admitted.amends();
        List<Output> outputs = amended != null
                ? amended.outputs()
                : flows.outputs(one.flow(), one.pickup().parameters());
        if (Output.databases(outputs).contains(firstDatabase(load))) {
            return Optional.of(new Verdict.Decided(
                    new FileEvent.Postponed("Not loaded yet, and to be tried again: " + unanswered(load)),
                    unanswered(load)));
        }
        try {
            return mayRepeat(load, one) ? hold(unanswered(load)) : Optional.empty();
        } catch (IOException e) {
            return Optional.of(Verdict.unreadable(one.file(), e));
        }
    }

    /** Whether it is the abandoned file, a copy of it or a longer version, and nobody has asked for its rows twice. */
    private boolean mayRepeat(Load load, Admission.Candidate one) throws IOException {
        LedgerFile file = one.file();
        if (file.waives(Waiver.ANYWAY) || (file.waives(Waiver.REPEAT) && !file.waives(Waiver.ASKED))) {
            return false;
        }
        long size = storage.files().get(fileOf(load)).stamp().size();
        return (size == one.stamp().size()
                        || (size < one.stamp().size() && load.name().equals(file.name())))
                && new Fingerprint(size, 0, Objects.toString(load.sha256(), "")).isStartOf(one.path());
    }

    /** Rows can be amended, or taken back from a database, only where they have arrived. */
    private static Optional<Verdict> awaitRest(Load load, Verdict.Admitted admitted) {
        LoadedFile amended = admitted.amends();
        LedgerFile superseded = admitted.supersedes();
        boolean waits = (amended != null && isAmong(load.file(), amended.records()))
                || (superseded != null
                        && superseded.id() == fileOf(load)
                        && load.outcome().orElseThrow().connections().size() > 1);
        return waits ? hold(incomplete(load)) : Optional.empty();
    }

    private static Optional<Verdict> hold(String why) {
        return Optional.of(new Verdict.Decided(new FileEvent.Held(FileCause.ABANDONED, why), null));
    }

    /** Why the file cannot be amended yet. */
    Optional<String> incompleteness(LoadedFile file) {
        return open(file.head().project()).stream()
                .filter(load -> !isUndecided(load) && isAmong(load.file(), file.records()))
                .findFirst()
                .map(AbandonedLoads::incomplete);
    }

    /** Why a run cannot change the file's rows, though it has asked the databases. */
    Optional<String> doubt(LoadedFile file) {
        return open(file.head().project()).stream()
                .filter(load -> isUndecided(load)
                        && (Output.databases(file.outputs()).contains(firstDatabase(load))
                                || earlier(load).anyMatch(id -> isAmong(id, file.records()))))
                .findFirst()
                .map(AbandonedLoads::unanswered);
    }

    /** Why it is not known whether some of these rejects have been replayed. */
    Optional<String> undecidedReplay(String project, List<Long> rejects) {
        return open(project).stream()
                .filter(AbandonedLoads::isUndecided)
                .filter(load -> {
                    Run run = storage.runs().get(load.run());
                    return run.kind() == Run.Kind.REPLAY && !Collections.disjoint(run.subject(), rejects);
                })
                .findFirst()
                .map(AbandonedLoads::unanswered);
    }

    private static boolean isAmong(@Nullable Long id, Collection<LedgerFile> records) {
        return records.stream().anyMatch(record -> Objects.equals(id, record.id()));
    }

    static String unanswered(Load load) {
        return "The database " + firstDatabase(load) + " has not answered whether it has the rows of " + load.name()
                + " from run " + load.run() + ", which was abandoned.";
    }

    private static String incomplete(Load load) {
        return "Some outputs may lack rows of " + load.name() + " from run " + load.run()
                + ", which was abandoned. Retry that file first, or dismiss its incident.";
    }
}
