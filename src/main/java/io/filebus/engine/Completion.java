package io.filebus.engine;

import io.filebus.ledger.Feed;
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
import io.filebus.output.Extent;
import io.filebus.output.Output.Ability;
import io.filebus.pickup.Archiver;
import io.filebus.pickup.FeedOrder;
import io.filebus.project.InputFile;
import io.filebus.project.Operator;
import jakarta.json.JsonValue;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the store notes when loads have committed. All of it is done in the caller's fenced transaction. */
final class Completion {
    private final Ports ports;
    private final Storage storage;
    private final Flows flows;
    private final ProjectMemory memory;
    private final FeedHistory history;
    private final Withdrawals withdrawals;
    private final FileWarnings warnings;

    Completion(
            Ports ports,
            Flows flows,
            ProjectMemory memory,
            FeedHistory history,
            Withdrawals withdrawals,
            FileWarnings warnings) {
        this.ports = ports;
        this.storage = ports.storage();
        this.flows = flows;
        this.memory = memory;
        this.history = history;
        this.withdrawals = withdrawals;
        this.warnings = warnings;
    }

    /** Which rows each output gets from the load, by its name. An amendment only adds, unless it has found otherwise. */
    Map<String, Extent> extents(Load load) {
        Map<String, String> found =
                load.outcome().orElseThrow().detailsInForce().extents();
        Extent usual = load.amends() == null ? Extent.ALL : Extent.ADDED;
        return flows.of(load).outputs().stream()
                .collect(Collectors.toMap(
                        Operator::name, output -> Extent.valueOf(found.getOrDefault(output.name(), usual.name()))));
    }

    /** The loads can no longer be refused. The stored bus shows their rows from now on, in place of those that they take back. */
    void decide(List<Load> loads) {
        for (Load load : loads) {
            load.become(Load.State.PUBLISHING);
            Long earlier = load.amends() != null ? load.amends() : load.supersedes();
            if (earlier != null) {
                Map<String, Extent> extents = extents(load);
                for (Load old : history.of(storage.files().get(earlier)).standingLoads()) {
                    flows.of(old).outputs().stream()
                            .filter(output -> extents.getOrDefault(output.name(), Extent.ALL) == Extent.ALL)
                            .forEach(output -> storage.blocks().delete(old.id(), output.name()));
                }
            }
        }
    }

    /** The last step: the loads and their files are loaded, and the project remembers what they taught it. */
    void complete(Execution execution, Run run, List<Load> loads) {
        Instant now = ports.now();
        // A query writes what has changed before it, so this one comes first.
        Map<Long, LedgerFile> files = storage.files()
                .byId(loads.stream().map(Load::file).filter(Objects::nonNull).toList());
        decide(loads.stream()
                .filter(load -> load.state() != Load.State.PUBLISHING)
                .toList());
        Map<String, List<Load>> byInput =
                loads.stream().collect(Collectors.groupingBy(Load::operator, LinkedHashMap::new, Collectors.toList()));
        for (List<Load> ofInput : byInput.values()) {
            Flow flow = flows.of(ofInput.getFirst());
            Map<Load, Load.Outcome> outcomes = new LinkedHashMap<>();
            for (Load load : ofInput) {
                Load.Outcome outcome = load.outcome().orElseThrow();
                outcomes.put(load, outcome);
                if (!outcome.parameters().isEmpty()) {
                    setParameters(
                            execution, run, flow, outcome.parameters(), keepsValues(run, flow, files.get(load.file())));
                }
                load.end(Load.State.LOADED, null, now);
                Optional.ofNullable(files.get(load.file()))
                        .ifPresent(file -> completeFile(run, flow, load, outcome, file, now));
            }
            List<LedgerFile> loaded = ofInput.stream()
                    .map(load -> files.get(load.file()))
                    .filter(Objects::nonNull)
                    .toList();
            if (!loaded.isEmpty()) {
                Feed feed = loaded.getFirst().feed();
                InputFile input = history.input(feed).orElse(Flows.input(flow));
                if (run.kind() == Run.Kind.LOAD) {
                    history.remember(feed, input, loaded, flows.can(flow, Ability.ORDERED));
                    closeReplaced(feed, input, loaded, now);
                    memory.learnLineEnds(feed, loaded);
                }
                warnings.note(feed, outcomes, history);
            }
        }
    }

    /** A replay, and a file that is older than a loaded one, leave the kept values alone. */
    private boolean keepsValues(Run run, Flow flow, @Nullable LedgerFile file) {
        if (run.kind() != Run.Kind.LOAD || flow.keptParameters().isEmpty()) {
            return false;
        }
        InputFile input = file == null ? null : history.input(file.feed()).orElse(null);
        return file == null
                || input == null
                || file.waives(Waiver.ANYWAY)
                || history.newerThan(file.feed(), input, FeedOrder.place(input, history.placeHolder(file)), true)
                        .where(newer -> !Objects.equals(newer.head(), file.grewFrom()))
                        .isEmpty();
    }

    /** A count, a sum or a maximum is that of all the files that the run has loaded. */
    private void setParameters(Execution execution, Run run, Flow flow, Map<String, JsonValue> own, boolean keeps) {
        String input = flow.input().name();
        Map<String, JsonValue> earlier = execution
                .setByInputs()
                .computeIfAbsent(
                        input,
                        name -> flow.together(storage.loads().ofRun(run.id(), Load.State.LOADED).stream()
                                .filter(other -> other.operator().equals(input))
                                .map(other -> other.outcome().orElseThrow().parameters())
                                .toList()));
        Map<String, JsonValue> values = flow.together(List.of(earlier, own));
        execution.setByInputs().put(input, values);
        execution.set(run, values);
        values.forEach((name, value) -> {
            if (keeps && flow.keptParameters().contains(name)) {
                memory.keepParameter(run.project(), name, value);
            }
        });
    }

    private void completeFile(Run run, Flow flow, Load load, Load.Outcome outcome, LedgerFile file, Instant now) {
        Load.Details details = outcome.detailsInForce();
        long rows = load.counts().accepted() - details.lostRows();
        if (!details.replayed().isEmpty()) {
            storage.rejects().get(details.replayed()).forEach(row -> row.acceptedBy(load.id()));
        }
        if (run.kind() == Run.Kind.REPLAY) {
            storage.rejects().get(run.subject()).stream()
                    .filter(row -> row.replayLoad() == null)
                    .forEach(row -> row.replayedBy(load.id()));
            file.apply(new FileEvent.Amended(rows), now);
            return;
        }
        Long superseded = load.supersedes();
        if (superseded != null) {
            var event = new FileEvent.Withdrawn(
                    FileCause.REPLACED, "Superseded by the file that run " + load.run() + " loaded.");
            withdrawals.takeFromStore(history.of(storage.files().get(superseded)), event);
        }
        InputFile input = Flows.input(flow).withName(file.operator());
        file.apply(new FileEvent.Loaded(load, rows, details), now);
        Archiver.schedule(file, input, now);
        if (outcome.learned() != null) {
            memory.keepLayout(load.project(), input, outcome.learned());
        }
        if (input.recognition() == InputFile.Recognition.BOOKMARK) {
            Instant time = FeedOrder.time(input, file.stamp());
            if (memory.bookmark(load.project(), input.name())
                    .filter(mark -> mark.time().isAfter(time))
                    .isEmpty()) {
                memory.setBookmark(load.project(), input.name(), new ProjectMemory.Bookmark(time, file.name()));
            }
        }
    }

    /** A file that has loaded is the correction of any refused one of its name. A held one may still have rows of its own. */
    private void closeReplaced(Feed feed, InputFile input, List<LedgerFile> loaded, Instant now) {
        Map<String, LedgerFile> byName = new HashMap<>();
        loaded.forEach(file -> byName.put(file.name(), file));
        List<Long> sameName = Stream.of(State.REFUSED, State.HELD)
                .flatMap(state -> storage.files().namesInState(feed, state).entrySet().stream())
                .filter(other -> byName.containsKey(other.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        for (LedgerFile old : storage.files().byId(sameName).values()) {
            LedgerFile later = Objects.requireNonNull(byName.get(old.name()));
            if (FeedHistory.cameLater(later, old)
                    && (old.state() == State.REFUSED
                            || old.location() == null
                            || Boolean.TRUE.equals(input.supersede()))) {
                old.apply(FeedHistory.replacedBy(later), now);
            }
        }
    }
}
