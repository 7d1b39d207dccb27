package io.filebus.output;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.database.LoadId;
import io.filebus.database.Mapping;
import io.filebus.database.TargetTable;
import io.filebus.database.Targets;
import io.filebus.operator.OutputCheck;
import io.filebus.project.OutputTable;
import io.filebus.project.OutputTable.Mode;
import io.filebus.project.Parameters;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** A database table. */
record TableOutput(OutputTable settings, Parameters parameters) implements Output {
    @Override
    public String name() {
        return settings.name();
    }

    @Override
    public String destination() {
        return parameters.fill(settings.table());
    }

    Mode mode() {
        return settings.modeInForce();
    }

    @Override
    public boolean can(Ability ability) {
        return switch (ability) {
            case APPEND -> mode() == Mode.APPEND;
            case REPLACE -> mode() == Mode.REPLACE;
            case ORDERED -> mode() != Mode.APPEND;
            case STORE, PUBLISH, SET_PARAMETERS -> false;
        };
    }

    @Override
    public Optional<String> database() {
        return Optional.of(parameters.fill(settings.connection()));
    }

    TargetTable table(Targets targets) throws SQLException {
        return targets.table(settings, parameters);
    }

    boolean sharesTable(Targets targets, Output other) throws SQLException {
        return other instanceof TableOutput that
                && database().equals(that.database())
                && table(targets).identity().equals(that.table(targets).identity());
    }

    /** Whether the two make the same of two rows with one key. */
    boolean mergesLike(TableOutput other) {
        return mode() == other.mode()
                && (!settings.keyed() || settings.keyColumns().equals(other.settings.keyColumns()))
                && (mode() != Mode.UPSERT || Objects.equals(settings.columns(), other.settings.columns()));
    }

    @Override
    public Optional<OutputCheck> check(Targets targets, List<BusColumn> columns) throws SQLException {
        return Optional.of(table(targets).map(columns)::fit);
    }

    @Override
    public boolean awaitsColumns(Targets targets) throws SQLException {
        return !Boolean.FALSE.equals(settings.create()) && !table(targets).exists();
    }

    @Override
    public OutputWriter open(Targets targets, LoadId load, List<BusColumn> columns, Placement placement)
            throws SQLException {
        return new TableWriter(this, targets, load, columns, placement);
    }

    @Override
    public Optional<String> obstacle(Targets targets, StandingFile file) throws IOException, SQLException {
        TargetTable table = table(targets);
        NewerFiles.InTable newer = file.newer().in(this, targets);
        if (!leftRows(file, newer)) {
            return Optional.empty();
        }
        if (mode() == Mode.REPLACE || mode() == Mode.UPSERT) {
            return Optional.of("The rows that " + mode().word() + " overwrote in " + table + " are gone");
        }
        Optional<String> lost = rowsOutOfReach(table, file);
        if (lost.isPresent() || !table.exists()) {
            return lost;
        }
        List<NewerFiles.Writer> withSkipped = withSkippedRows(table, newer);
        if (withSkipped.isEmpty()) {
            return references(table, file);
        }
        for (NewerFiles.Writer skipping : withSkipped) {
            Optional<String> why = skipping.file().loads().isEmpty()
                    ? Optional.of("retention has removed its run")
                    : skipping.file().unreadable();
            if (why.isPresent()) {
                return Optional.of(skipping.file().name() + " may have rows with the same keys that " + table
                        + " would then need, and " + why.get());
            }
        }
        return Optional.empty();
    }

    private static Optional<String> references(TargetTable table, StandingFile file) throws SQLException {
        return table.referrer(file.loadsOfAllInputs())
                .map(child -> "Rows that other files gave to " + child + " refer to its rows in " + table);
    }

    /** Deletes the file's rows, and returns their number. No other file's row goes with them. */
    static long delete(TargetTable table, StandingFile file) throws SQLException {
        Optional<String> references = references(table, file);
        if (references.isPresent()) {
            throw HeldException.blocked(references.get() + ".");
        }
        return table.delete(file.loads());
    }

    /** Writes some rows of a block over the table's rows with their keys. Of several with one key, the first counts. */
    void overwrite(Targets targets, List<BusColumn> columns, Block block, BitSet rows, UUID load) throws SQLException {
        // An upsert keeps the last.
        int[] backwards =
                rows.stream().map(row -> -row).sorted().map(row -> -row).toArray();
        Mapping upsert =
                targets.table(settings.withMode(Mode.UPSERT), parameters).map(columns);
        table(targets).write(upsert, block.select(backwards, backwards.length), load);
    }

    private boolean leftRows(StandingFile file, NewerFiles.InTable newer) throws SQLException {
        return newer.replacer().isEmpty() && (file.rowsGiven(this) > 0 || mode() == Mode.REPLACE);
    }

    /** Why the file's rows cannot be found in the table. */
    Optional<String> rowsOutOfReach(TargetTable table, StandingFile file) throws SQLException {
        if (file.loads().isEmpty()) {
            return Optional.of("Retention has removed the run that knew which rows of " + table + " came from it");
        }
        if (table.exists() && !table.marksLoads()) {
            return Optional.of("Table " + table + " has no column filebus_load_id that tells which rows a file gave");
        }
        if (!table.databaseHas(file.loads().getFirst())
                && (!table.exists() || table.rowsOf(file.loads()).isEmpty())) {
            return Optional.of("The connection " + database().orElseThrow()
                    + " now leads to another database than the one that got its rows");
        }
        return Optional.empty();
    }

    /** The newer files of which {@code skipDuplicates} has left rows out. */
    private static List<NewerFiles.Writer> withSkippedRows(TargetTable table, NewerFiles.InTable newer)
            throws SQLException {
        List<NewerFiles.Writer> skipping = newer.writers(Mode.SKIP_DUPLICATES);
        Map<UUID, Long> kept = table.rowsOf(skipping.stream()
                .flatMap(writer -> writer.file().loads().stream())
                .toList());
        return skipping.stream()
                .filter(writer -> writer.file().rowsGiven(writer.output())
                        > writer.file().loads().stream()
                                .mapToLong(load -> kept.getOrDefault(load, 0L))
                                .sum())
                .toList();
    }

    @Override
    public boolean readsToTakeBack(Targets targets, StandingFile file) throws SQLException {
        TargetTable table = table(targets);
        NewerFiles.InTable newer = file.newer().in(this, targets);
        return leftRows(file, newer)
                && table.exists()
                && !withSkippedRows(table, newer).isEmpty();
    }

    /** A key goes to the first newer file that has it. Its row is changed in place, since others may refer to it. */
    @Override
    public void takeBack(Targets targets, StandingFile file) throws IOException, SQLException {
        TargetTable table = table(targets);
        NewerFiles.InTable newer = file.newer().in(this, targets);
        if (!leftRows(file, newer) || !table.exists()) {
            return;
        }
        List<NewerFiles.Writer> withSkipped = withSkippedRows(table, newer);
        if (!withSkipped.isEmpty() && !table.rowsOf(file.loads()).isEmpty()) {
            for (NewerFiles.Writer later : withSkipped) {
                later.output().takeOverKeys(targets, file, later.file());
            }
        }
        if (delete(table, file) == 0 && withSkipped.isEmpty() && mode() == Mode.APPEND && table.unmarked() > 0) {
            throw HeldException.blocked("No row of " + table + " is marked as coming from " + file.name()
                    + ". Its column filebus_load_id may have been added after the file was loaded.");
        }
    }

    /** Writes a later file's rows over those of the earlier one that have the same keys. */
    private void takeOverKeys(Targets targets, StandingFile earlier, StandingFile later)
            throws IOException, SQLException {
        TargetTable table = table(targets);
        Set<String> leaving = earlier.loads().stream().map(UUID::toString).collect(Collectors.toSet());
        later.read(this, targets, (block, columns) -> {
            var taken = new BitSet();
            table.present(table.map(columns), block)
                    .forEach((row, load) ->
                            taken.set(row, load.filter(leaving::contains).isPresent()));
            overwrite(targets, columns, block, taken, later.loads().getLast());
        });
    }

    @Override
    public boolean mayHave(Targets targets, String project, String file, Instant from, Instant to) throws SQLException {
        return table(targets).databaseHas(project, file, from, to);
    }

    @Override
    public String effect(Targets targets, String rows, NewerFiles files) throws SQLException {
        TargetTable table = table(targets);
        NewerFiles.InTable newer = files.in(this, targets);
        if (newer.replacer().isPresent()) {
            return "leaves " + table + " as the newer file "
                    + newer.replacer().get().name() + " filled it";
        }
        return switch (mode()) {
            case APPEND -> "adds " + rows + " to " + table;
            case REPLACE -> "replaces " + Output.rows(table.size()) + " in " + table + " with " + rows;
            case UPSERT ->
                "adds or updates " + rows + " in " + table
                        + (files.isEmpty() ? "" : ", except for keys that a newer file has");
            case SKIP_DUPLICATES -> "adds " + rows + " to " + table + ", except for keys that an older file has";
        };
    }
}
