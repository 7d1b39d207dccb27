package io.filebus.output;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.RefusedException;
import io.filebus.database.LoadId;
import io.filebus.database.Mapping;
import io.filebus.database.TargetTable;
import io.filebus.database.Targets;
import io.filebus.ledger.FileCause;
import io.filebus.project.OutputTable.Mode;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes one load into a table, so that the table ends as if the feed's files had been loaded in their order. */
final class TableWriter implements OutputWriter {
    private static final int GUARDED_ROWS = 100;
    private static final BigDecimal USUAL_SHRINK = new BigDecimal("0.5");

    private final TableOutput output;
    private final Targets targets;
    private final TargetTable table;
    private final LoadId load;
    private final Mapping mapping;
    private final Placement placement;
    private final NewerFiles.InTable newer;
    private final KeyConflicts conflicts;

    private @Nullable StandingFile overwritten;
    private long replaced;
    private long given;
    private long dropped;

    TableWriter(TableOutput output, Targets targets, LoadId load, List<BusColumn> columns, Placement placement)
            throws SQLException {
        this.output = output;
        this.targets = targets;
        this.table = output.table(targets);
        this.load = load;
        this.mapping = table.map(columns);
        this.placement = placement;
        this.newer = placement.newer().in(output, targets);
        this.conflicts = new KeyConflicts(
                output, targets, columns, placement, newer.replacer().isPresent() ? List.of() : newer.writers());
    }

    @Override
    public boolean needsAllRows() throws SQLException {
        return switch (output.mode()) {
            case APPEND -> false;
            case REPLACE, UPSERT -> true;
            case SKIP_DUPLICATES -> conflicts.ownersAreKnown();
        };
    }

    @Override
    public boolean overwrites(Output earlier) throws SQLException {
        if (!output.sharesTable(targets, earlier)) {
            return false;
        }
        if (output.mode() == Mode.UPSERT && output.mergesLike((TableOutput) earlier)) {
            overwritten = placement.earlier();
            return true;
        }
        return output.mode() == Mode.REPLACE;
    }

    @Override
    public void begin(Extent extent) throws SQLException {
        if (newer.replacer().isPresent()) {
            if (!placement.mayBeOlder()) {
                throw new HeldException(
                        FileCause.OLDER,
                        "It is older than " + newer.replacer().get().name() + ", which has replaced the rows of "
                                + table + ".");
            }
            return;
        }
        for (NewerFiles.Writer writer : newer.writers()) {
            if (!output.mergesLike(writer.output())) {
                throw HeldException.blocked("The newer file " + writer.file().name() + " was loaded into " + table
                        + " with another mode, key or columns, so this one cannot be put before it.");
            }
        }
        Optional<String> lost = overwritten == null ? Optional.empty() : output.rowsOutOfReach(table, overwritten);
        if (lost.isPresent()) {
            throw LoadOutputs.cannotTakeBack(output, lost.get());
        }
        if (output.mode() == Mode.REPLACE && extent != Extent.ADDED) {
            replaced = table.empty();
        }
    }

    @Override
    public Block write(Block block) throws IOException, SQLException {
        given += block.size();
        if (newer.replacer().isPresent()) {
            return block;
        }
        Block own = conflicts.resolve(block, load.id());
        dropped += table.write(mapping, own, load.id());
        return output.mode() == Mode.UPSERT ? own : block;
    }

    @Override
    public Optional<String> finish() throws SQLException {
        boolean mayEmpty = Boolean.TRUE.equals(output.settings().allowEmpty());
        if (output.mode() == Mode.REPLACE && !placement.purpose().amends()) {
            if (given == 0 && !mayEmpty) {
                throw new RefusedException("There are no rows, so replacing would leave " + table.identity()
                        + " empty; if that is meant, set allowEmpty on " + output.name());
            }
            if (!placement.anyway() && (given > 0 || output.settings().maxShrink() != null)) {
                checkShrink();
            }
        }
        if (overwritten != null && newer.replacer().isEmpty()) {
            removeKeysLeftOver(overwritten);
        }
        return dropped == 0
                ? Optional.empty()
                : Optional.of("Table " + table + " kept " + (given - dropped) + " of the " + Output.rows(given)
                        + " that it was given. A trigger or a rule of the table left the others out.");
    }

    private void checkShrink() {
        BigDecimal most = Objects.requireNonNullElse(output.settings().maxShrink(), USUAL_SHRINK);
        if (replaced >= GUARDED_ROWS
                && BigDecimal.valueOf(replaced - given).compareTo(most.multiply(BigDecimal.valueOf(replaced))) > 0) {
            throw new HeldException(
                    FileCause.SHRINKS,
                    "It would replace " + Output.rows(replaced) + " in " + table + " with " + Output.rows(given)
                            + ", which is fewer than maxShrink (" + most.toPlainString()
                            + ") allows. It may have been cut off in transfer.");
        }
    }

    /** The keys that only the earlier load had. What it overwrote is not kept, so they can go only if that was nothing. */
    private void removeKeysLeftOver(StandingFile earlier) throws SQLException {
        if (TableOutput.delete(table, earlier) > 0 && earlier.hasOlder()) {
            throw LoadOutputs.cannotTakeBack(
                    output,
                    "The rows that upsert overwrote in " + table
                            + " are gone, and some keys are no longer in the file");
        }
    }
}
