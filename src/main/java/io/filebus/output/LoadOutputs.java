package io.filebus.output;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.RefusedException;
import io.filebus.database.LoadId;
import io.filebus.database.Targets;
import io.filebus.ledger.FileCause;
import io.filebus.output.Output.Ability;
import io.filebus.output.Placement.Purpose;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;

/** All outputs of one load. It takes back what an earlier load of the file gave them, where they do not overwrite it. */
public final class LoadOutputs {
    private final Targets targets;
    private final Placement placement;
    private final SequencedMap<Output, OutputWriter> writers = new LinkedHashMap<>();

    /** {@code columns} has those of each output's bus, by its name. Nothing is written yet. */
    public LoadOutputs(
            List<Output> outputs,
            Map<String, List<BusColumn>> columns,
            Targets targets,
            LoadId load,
            Placement placement)
            throws SQLException {
        this.targets = targets;
        this.placement = placement;
        for (Output output : outputs) {
            writers.put(
                    output, output.open(targets, load, Objects.requireNonNull(columns.get(output.name())), placement));
        }
    }

    /**
     * Which rows each output is to get from an amendment.
     *
     * @param changed the outputs for which the earlier load had a row that the file no longer gives
     */
    public Map<String, Extent> plan(Set<String> changed) throws IOException, SQLException {
        Map<String, Extent> extents = new HashMap<>();
        for (Map.Entry<Output, OutputWriter> entry : writers.entrySet()) {
            Output output = entry.getKey();
            Extent extent;
            if (placement.purpose() == Purpose.REPLAY_STORED) {
                extent = Extent.ADDED;
            } else if (changed.contains(output.name()) || mustBeRewritten(output, changed)) {
                extent = Extent.ALL;
            } else {
                extent = entry.getValue().needsAllRows() && !onlyGrew(output) ? Extent.ALL_AGAIN : Extent.ADDED;
            }
            extents.put(output.name(), extent);
        }
        return extents;
    }

    /** Rows at the end of a file come after its others in any mode, so those need not be written again. */
    private boolean onlyGrew(Output output) {
        return placement.purpose() == Purpose.GROWTH && !output.can(Ability.REPLACE);
    }

    /** Its rows may refer to those that are taken back from another table of its database. */
    private boolean mustBeRewritten(Output output, Set<String> changed) throws IOException, SQLException {
        return output.database().isPresent()
                && writers.keySet().stream()
                        .anyMatch(other -> changed.contains(other.name())
                                && other.database().equals(output.database()))
                && output.obstacle(targets, Objects.requireNonNull(placement.earlier()))
                        .isEmpty();
    }

    /**
     * Before the first block. Lines go before the headers that they refer to, so all goes in reverse order.
     *
     * @param extents by the outputs' names; one that is absent gets all rows
     * @param databases which of the earlier load's outputs to see to, by their connections
     */
    public void begin(Map<String, Extent> extents, Predicate<Optional<String>> databases)
            throws IOException, SQLException {
        StandingFile earlier = placement.earlier();
        if (earlier != null) {
            // What was published comes last, so that it is named only if nothing else is in the way.
            for (Output old : earlier.outputs().reversed().stream()
                    .sorted(Comparator.comparing(output -> output.can(Ability.PUBLISH)))
                    .toList()) {
                boolean sentAnew = placement.purpose() == Purpose.SUPERSEDE && old.can(Ability.PUBLISH);
                if (extents.getOrDefault(old.name(), Extent.ALL) == Extent.ALL
                        && !sentAnew
                        && databases.test(old.database())) {
                    takeBack(old, earlier);
                }
            }
        }
        for (Map.Entry<Output, OutputWriter> entry : writers.reversed().entrySet()) {
            entry.getValue().begin(extents.getOrDefault(entry.getKey().name(), Extent.ALL));
        }
    }

    private void takeBack(Output old, StandingFile earlier) throws IOException, SQLException {
        for (OutputWriter writer : writers.values()) {
            if (writer.overwrites(old)) {
                return;
            }
        }
        if (earlier.rowsGiven(old) == 0 && !old.can(Ability.REPLACE)) {
            return;
        }
        if (old.database().isPresent()
                && !Output.databases(List.copyOf(writers.keySet()))
                        .contains(old.database().get())) {
            throw cannotTakeBack(
                    old,
                    "The project no longer writes to the connection "
                            + old.database().get());
        }
        Optional<String> obstacle = old.obstacle(targets, earlier);
        if (obstacle.isPresent()) {
            throw cannotTakeBack(old, obstacle.get());
        }
        try {
            old.takeBack(targets, earlier);
        } catch (RefusedException e) {
            throw cannotTakeBack(old, String.valueOf(e.getMessage()));
        }
    }

    static HeldException cannotTakeBack(Output output, String why) {
        return new HeldException(
                output.can(Ability.PUBLISH) ? FileCause.PUBLISHED : FileCause.BLOCKED,
                "Rows that it gave earlier would have to go from the output \"" + output.name()
                        + "\", and cannot be taken back. " + StringUtils.capitalize(why)
                        + (why.endsWith(".") ? "" : "."));
    }

    /** Returns the rows to give the output if the load must be {@link Placement#repeated repeated}. */
    public Block write(Output output, Block block) throws IOException, SQLException {
        return Objects.requireNonNull(writers.get(output)).write(block);
    }

    /** Returns a sentence for each output that kept fewer rows than it was given. */
    public List<String> finish() throws SQLException {
        List<String> notes = new ArrayList<>();
        for (OutputWriter writer : writers.values()) {
            writer.finish().ifPresent(notes::add);
        }
        return notes;
    }
}
