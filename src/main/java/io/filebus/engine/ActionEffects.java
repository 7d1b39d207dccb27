package io.filebus.engine;

import io.filebus.database.Targets;
import io.filebus.ledger.FileCause;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.Saved;
import io.filebus.ledger.Waiver;
import io.filebus.output.NewerFiles;
import io.filebus.output.Output;
import io.filebus.output.Output.Ability;
import io.filebus.pickup.FeedOrder;
import io.filebus.pickup.Pickups;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Says in words what an action would do to the outputs. */
final class ActionEffects {
    private final Ports ports;
    private final Flows flows;
    private final Pickups pickups;
    private final FeedHistory history;

    ActionEffects(Ports ports, Flows flows, Pickups pickups, FeedHistory history) {
        this.ports = ports;
        this.flows = flows;
        this.pickups = pickups;
        this.history = history;
    }

    /** The latest load of each of the file's records, leaving out replays. */
    List<Load> lastLoads(FileUnit unit) {
        Map<Long, Load> last = new HashMap<>();
        ports.storage().loads().ofFiles(unit.ids()).stream()
                .filter(load -> !Objects.equals(load.amends(), load.file()))
                .forEach(load -> last.put(load.file(), load));
        return List.copyOf(last.values());
    }

    /** Those that reading the file again would find, as far as its last load tells. */
    long badRows(Load last) {
        return last.state() == Load.State.WITHDRAWN && last.counts().rejected() > 0
                ? ports.storage().rejects().countOpen(last.id())
                : last.counts().rejected();
    }

    String ofLoad(FileUnit unit, Set<Waiver> waivers, Targets targets) {
        LedgerFile first = unit.first();
        Saved<Project> project = ports.projects().find(first.project()).orElseThrow();
        Parameters parameters = Pickups.lenient(project.document(), pickups.parametersForRetry(project, first));
        List<Load> last = lastLoads(unit);
        List<String> parts = new ArrayList<>();
        List<String> remarks = new ArrayList<>();
        for (LedgerFile file : unit.records()) {
            InputFile input = history.input(file.feed()).orElseThrow();
            Optional<LoadedFile> shorter = waivers.contains(Waiver.ANYWAY) ? Optional.empty() : history.grownFrom(file);
            List<Output> outputs = shorter.map(LoadedFile::outputs)
                    .orElseGet(() -> flows.outputs(flows.of(project).flow(input.name()), parameters));
            NewerFiles newer = history.forOutputs(
                    file.feed(),
                    history.newerThan(
                            file.feed(), input, FeedOrder.place(input, file), Output.any(outputs, Ability.ORDERED)));
            // A count is known where the file has been read to its end under this version, and would give the same
            // rows.
            Map<String, Long> counts = last.stream()
                    .filter(load -> Objects.equals(load.file(), file.id())
                            && load.projectVersion() == project.version()
                            && load.amends() == null)
                    .filter(load -> load.state() != Load.State.WITHDRAWN
                            && (load.counts().rejected() == 0 || waivers.contains(Waiver.GOOD_ROWS)))
                    .findAny()
                    .flatMap(Load::outcome)
                    .map(Load.Outcome::counts)
                    .orElse(Map.of());
            for (Output output : outputs) {
                String some = shorter.isPresent() && !output.can(Ability.REPLACE) ? "its new rows" : "its rows";
                String rows = Optional.ofNullable(counts.get(output.name()))
                        .map(Output::rows)
                        .orElse(some);
                try {
                    parts.add(output.effect(targets, rows, newer));
                } catch (SQLException | InvalidException e) {
                    parts.add("loads " + rows + " into " + output.name());
                }
            }
            if (shorter.isEmpty()) {
                remark(file, input, waivers).ifPresent(remarks::add);
            } else if (file.cause() == FileCause.REPEATS) {
                remarks.add("It repeats a loaded file, so an output that appends then has every row twice.");
            }
        }
        if (waivers.contains(Waiver.PUBLISHED)) {
            remarks.add(
                    "In the tables and the stored bus, a row that was cut off or has changed is replaced. Queues and output files get the right row too, but keep the wrong one: tell those who read them.");
        }
        long bad = last.stream().mapToLong(this::badRows).sum();
        if (waivers.contains(Waiver.GOOD_ROWS)) {
            remarks.add((bad == 1 ? "The bad row is" : "The " + bad + " bad rows are")
                    + " kept, to be corrected and replayed.");
        }
        String start = waivers.equals(Set.of(Waiver.ASKED)) && first.cause() != FileCause.GREW
                ? "Reads it again with the project as it is now. If it loads, it "
                : "It ";
        return (start + String.join("; ", parts) + ". " + String.join(" ", new LinkedHashSet<>(remarks))).strip();
    }

    /** What becomes of the rows of a loaded file that it repeats or corrects. */
    private Optional<String> remark(LedgerFile file, InputFile input, Set<Waiver> waivers) {
        LedgerFile latest = history.latestOfName(file.feed(), file.name()).orElse(null);
        if (latest != null && Boolean.TRUE.equals(input.supersede()) && !waivers.contains(Waiver.BESIDE)) {
            return Optional.of("It takes the place of the " + file.name() + " that run " + latest.run() + " loaded.");
        }
        boolean repeats = latest != null
                || file.cause() == FileCause.REPEATS
                || file.cause() == FileCause.RESTORED
                || file.cause() == FileCause.ABANDONED
                || file.cause() == FileCause.ROWS_REMAIN;
        return Optional.of("Rows that were loaded earlier stay, so an output that appends may have some twice.")
                .filter(any -> repeats && waivers.contains(Waiver.ANYWAY));
    }

    static String ofWithdrawal(List<LoadedFile> unit, Map<Output, String> obstacles) {
        List<String> parts = unit.stream()
                .flatMap(file -> file.outputs().stream()
                        .filter(output -> !obstacles.containsKey(output) && !output.can(Ability.SET_PARAMETERS))
                        .map(output -> Output.rows(file.rowsGiven(output)) + " back from " + output.destination()))
                .distinct()
                .toList();
        return (parts.isEmpty() ? "Marks it as withdrawn." : "Takes " + String.join(", and ", parts) + ".")
                + (obstacles.isEmpty() ? "" : " Its rows remain in " + String.join("; ", obstacles.values()) + ".")
                + " The file itself stays where it is.";
    }
}
