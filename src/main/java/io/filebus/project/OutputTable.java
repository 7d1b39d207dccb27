package io.filebus.project;

import io.filebus.bus.Word;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Loads the rows into a table of a database connection.
 *
 * @param table a name, or {@code schema.name} if {@code schema} is left out
 * @param key the columns that identify a row, for {@code upsert} and {@code skipDuplicates}
 * @param columns the columns to load; by default all
 * @param create whether an absent table is created, as it is by default
 * @param allowEmpty whether {@code replace} may leave the table empty
 * @param maxShrink the share by which a file may make a replaced table smaller
 * @param zone the time zone between values that have one and columns that do not, or the reverse; by default UTC
 */
@RecordBuilder
public record OutputTable(
        String name,
        String from,
        String connection,
        @Nullable String schema,
        String table,
        @Nullable Mode mode,
        @Nullable List<String> key,
        @Nullable List<String> columns,
        @Nullable Boolean create,
        @Nullable Boolean allowEmpty,
        @Nullable BigDecimal maxShrink,
        @Nullable String zone)
        implements Operator.Output, OutputTableBuilder.With {

    /** What becomes of the rows already there. */
    public enum Mode implements Word {
        APPEND,
        REPLACE,
        UPSERT,
        SKIP_DUPLICATES
    }

    public Mode modeInForce() {
        return mode == null ? Mode.APPEND : mode;
    }

    public List<String> keyColumns() {
        return key == null ? List.of() : key;
    }

    /** Whether rows are matched by key with those already there. */
    public boolean keyed() {
        return mode == Mode.UPSERT || mode == Mode.SKIP_DUPLICATES;
    }
}
