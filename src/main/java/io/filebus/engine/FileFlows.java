package io.filebus.engine;

import io.filebus.ledger.Batches;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.ProjectMemory;
import io.filebus.operator.Flow;
import io.filebus.output.Output.Ability;
import io.filebus.pickup.Archiver;
import io.filebus.pickup.Pickup;
import io.filebus.pickup.Pickups;
import io.filebus.project.InputFile;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;

/** Runs a flow that starts at an {@code inputFile}: claims the files, and loads small ones in groups that share a job. */
final class FileFlows {
    private static final int GROUP_FILES = Batches.SIZE;
    private static final long GROUP_BYTES = 4 << 20;

    /** A group whose transaction one file has broken is tried again in so many smaller ones. */
    private static final int SHARES = 8;

    private static final int SUSPECT_CRASHES = 2;

    private final Ports ports;
    private final Flows flows;
    private final Pickups pickups;
    private final ProjectMemory memory;
    private final Claims claims;
    private final Admission admission;
    private final Archiver archiver;

    FileFlows(
            Ports ports,
            Flows flows,
            Pickups pickups,
            ProjectMemory memory,
            Claims claims,
            Admission admission,
            Archiver archiver) {
        this.ports = ports;
        this.flows = flows;
        this.pickups = pickups;
        this.memory = memory;
        this.claims = claims;
        this.admission = admission;
        this.archiver = archiver;
    }

    void run(Execution execution, Flow flow) throws IOException {
        Pickup pickup = pickups.of(execution.project().name(), Flows.input(flow), execution.parameters());
        List<LedgerFile> claimed = claims.claim(execution, flow, pickup);
        Map<String, Pickup> inputs = new HashMap<>(Map.of(flow.input().name(), pickup));
        for (String operator :
                claimed.stream().map(LedgerFile::operator).distinct().toList()) {
            if (!inputs.containsKey(operator)) {
                inputs.put(
                        operator,
                        pickups.of(
                                execution.project().name(),
                                Flows.input(execution.graph().flow(operator)),
                                execution.parameters()));
            }
        }
        List<Flow> involved =
                inputs.keySet().stream().map(execution.graph()::flow).toList();
        boolean grouped = involved.stream().allMatch(this::sharesCommits);
        boolean ordered = involved.stream().anyMatch(flows::keepsOrder);
        Deque<FileUnit> left = new ArrayDeque<>(FileUnit.of(claimed, pickup.input()));
        double total = left.size();
        Map<Long, Integer> largestGroup = execution.largestGroup();
        // The first good load teaches the project the layout that the others are then held to.
        boolean learning = left.size() > 1
                && inputs.values().stream()
                        .anyMatch(each -> memory.layout(each.feed().project(), each.input())
                                .isEmpty());
        while (!left.isEmpty()) {
            List<FileUnit> group = grouped && !learning ? takeGroup(left, largestGroup) : List.of(left.remove());
            execution.nextGroup((total - left.size() - group.size()) / total, group.size() / total);
            Set<Long> admitted = load(execution, group, inputs, pickup, ordered);
            if (left.isEmpty()
                    && group.size() == 1
                    && admitted.containsAll(group.getFirst().ids())) {
                break;
            }
            List<LedgerFile> after = List.copyOf(ports.storage()
                    .files()
                    .byId(group.stream().flatMap(unit -> unit.ids().stream()).toList())
                    .values());
            inputs.values().forEach(each -> archiveSkipped(each, after));
            for (FileUnit unit : FileUnit.of(
                            after.stream()
                                    .filter(file -> file.state() == State.LOADING)
                                    .toList(),
                            pickup.input())
                    .reversed()) {
                left.addFirst(unit);
                if (unit.ids().stream().anyMatch(admitted::contains)) {
                    largestGroup.put(unit.first().id(), group.size() / SHARES);
                }
            }
            learning &= after.stream().noneMatch(file -> file.state() == State.LOADED && file.rows() > 0);
            Optional<LedgerFile> obstacle = after.stream()
                    .filter(file -> file.blocking() || (ordered && file.state() == State.WAITING))
                    .findFirst();
            if (obstacle.isPresent()) {
                claims.releaseBehind(execution, obstacle.get().name());
                break;
            }
        }
    }

    /** Returns the ids of the records that got a load. */
    private Set<Long> load(
            Execution execution, List<FileUnit> group, Map<String, Pickup> inputs, Pickup own, boolean ordered)
            throws IOException {
        List<String> locations = group.stream()
                .flatMap(unit -> unit.records().stream())
                .filter(file -> file.feed().equals(own.feed()))
                .map(LedgerFile::location)
                .filter(Objects::nonNull)
                .toList();
        try (Closeable ignored =
                ports.endpoints().localCopies(own.folder(), locations, execution.activity()::progressed)) {
            Set<Long> admitted = admission.admit(execution, group, inputs, ordered);
            if (!admitted.isEmpty()) {
                execution.runJob();
            }
            return admitted;
        }
    }

    private void archiveSkipped(Pickup pickup, List<LedgerFile> files) {
        List<Long> skipped = files.stream()
                .filter(file -> file.state() == State.SKIPPED && file.feed().equals(pickup.feed()))
                .map(LedgerFile::id)
                .sorted()
                .toList();
        if (!skipped.isEmpty()) {
            archiver.perform(pickup, skipped);
        }
    }

    /** Not where one load changes what the next finds: a replaced table, parameters, or the feed's own order. */
    private boolean sharesCommits(Flow flow) {
        InputFile input = Flows.input(flow);
        return !flows.can(flow, Ability.REPLACE)
                && !flows.can(flow, Ability.SET_PARAMETERS)
                && !Boolean.TRUE.equals(input.strictOrder())
                && !Boolean.TRUE.equals(input.supersede());
    }

    /** A file that amends another, or that a crash may be due to, goes alone. */
    private static List<FileUnit> takeGroup(Deque<FileUnit> left, Map<Long, Integer> largestGroup) {
        ToIntFunction<FileUnit> most = unit ->
                unit.records().stream().anyMatch(file -> file.crashes() >= SUSPECT_CRASHES || file.grewFrom() != null)
                        ? 1
                        : largestGroup.getOrDefault(unit.first().id(), GROUP_FILES);
        List<FileUnit> group = new ArrayList<>(List.of(left.remove()));
        long bytes = group.getFirst().first().stamp().size();
        int limit = most.applyAsInt(group.getFirst());
        while (!left.isEmpty() && group.size() < Math.min(limit, most.applyAsInt(left.element()))) {
            bytes += left.element().first().stamp().size();
            if (bytes > GROUP_BYTES) {
                break;
            }
            group.add(left.remove());
        }
        return group;
    }
}
