package io.filebus.output;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.database.Mapping;
import io.filebus.database.TargetTable;
import io.filebus.database.Targets;
import io.filebus.ledger.FileCause;
import io.filebus.output.Placement.Purpose;
import io.filebus.project.OutputTable.Mode;
import io.filebus.read.Keys;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides between a row and the table's row with the same key, where a load does not simply come last. Under
 * {@code upsert} the later in the feed's order wins, and under {@code skipDuplicates} the earlier. The table's load
 * column says whose a row is. Without it, the files that may have written the row are read again.
 */
final class KeyConflicts {
    private final TableOutput output;
    private final Targets targets;
    private final List<BusColumn> columns;
    private final Placement placement;

    /** The files whose rows may lie after the load's: the newer ones, and in a replay the file itself. */
    private final List<NewerFiles.Writer> later = new ArrayList<>();

    private @Nullable Set<String> laterLoads;
    private @Nullable Boolean ownersAreKnown;

    KeyConflicts(
            TableOutput output,
            Targets targets,
            List<BusColumn> columns,
            Placement placement,
            List<NewerFiles.Writer> newer) {
        this.output = output;
        this.targets = targets;
        this.columns = columns;
        this.placement = placement;
        if (!output.settings().keyed()) {
            return;
        }
        if (placement.purpose() == Purpose.REPLAY_STORED
                || (placement.purpose() == Purpose.REPLAY && output.mode() == Mode.SKIP_DUPLICATES)) {
            later.add(new NewerFiles.Writer(() -> Objects.requireNonNull(placement.earlier()), () -> output));
        }
        later.addAll(newer);
    }

    boolean ownersAreKnown() throws SQLException {
        if (ownersAreKnown == null) {
            ownersAreKnown = output.table(targets).marksLoads()
                    && later.stream().noneMatch(writer -> writer.file().loads().isEmpty());
        }
        return ownersAreKnown;
    }

    /** Overwrites the rows that {@code skipDuplicates} should have skipped, and returns those to write in the table's mode. */
    Block resolve(Block block, UUID load) throws IOException, SQLException {
        // A repeated load reads no file, since that may be gone by now. An upsert is given only the rows that won.
        if (later.isEmpty() || (placement.repeated() && (output.mode() == Mode.UPSERT || !ownersAreKnown()))) {
            return block;
        }
        TargetTable table = output.table(targets);
        Mapping mapping = table.map(columns);
        Map<Integer, Optional<String>> present = table.present(mapping, block);
        if (present.isEmpty()) {
            return block;
        }
        BitSet clashing = ownersAreKnown() ? byOwner(present) : byReading(block, present.keySet(), mapping);
        if (clashing.isEmpty()) {
            return block;
        }
        int first = clashing.nextSetBit(0);
        if (output.mode() == Mode.UPSERT) {
            if (!placement.mayBeOlder()) {
                throw new HeldException(
                        FileCause.OLDER,
                        "It is older than " + later.getLast().file().name() + ", and its line " + block.line(first)
                                + " would overwrite a newer file's row in " + table + ".");
            }
        } else if (ownersAreKnown()) {
            output.overwrite(targets, columns, block, clashing, load);
        } else {
            throw HeldException.blocked("Line " + block.line(first) + " has a key that " + table
                    + " may have got, with other values, from a later row. "
                    + (table.marksLoads()
                            ? "Retention has removed the runs that tell"
                            : "The table has no column filebus_load_id that tells")
                    + " which rows a file gave.");
        }
        return block.where(row -> !clashing.get(row));
    }

    private BitSet byOwner(Map<Integer, Optional<String>> present) {
        if (laterLoads == null) {
            laterLoads = later.stream()
                    .flatMap(writer -> writer.file().loads().stream())
                    .map(UUID::toString)
                    .collect(Collectors.toSet());
        }
        Set<String> loads = laterLoads;
        StandingFile own = placement.purpose() == Purpose.REPLAY_STORED ? placement.earlier() : null;
        var clashing = new BitSet();
        present.forEach((row, owner) -> owner.filter(loads::contains).ifPresent(load -> {
            if (own != null && own.loads().contains(UUID.fromString(load))) {
                throw HeldException.blocked("A corrected row has the key of another row of " + own.name()
                        + ", and without the file it is not known which of them comes first.");
            }
            clashing.set(row);
        }));
        return clashing;
    }

    /** For {@code skipDuplicates}, a row that is the same in both files is no clash. */
    private BitSet byReading(Block block, Set<Integer> present, Mapping mapping) throws IOException, SQLException {
        Keys keys = placement.newer().keysOf(later, targets);
        int[] key = mapping.keyPositions();
        var clashing = new BitSet();
        for (int row : present) {
            Long theirs = keys.line(block.key(row, key));
            clashing.set(
                    row, theirs != null && (output.mode() == Mode.UPSERT || theirs != NewerFiles.digest(block, row)));
        }
        return clashing;
    }
}
