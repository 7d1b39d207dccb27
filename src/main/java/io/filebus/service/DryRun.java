package io.filebus.service;

import io.filebus.bus.Reject;
import jakarta.json.JsonValue;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an edit of a project would change for one file.
 *
 * @param outputs the rows that would reach each output, were neither side refused
 */
public record DryRun(long file, String name, boolean changed, Side saved, Side edited, List<Comparison> outputs) {
    /**
     * What one version of the project makes of the file.
     *
     * @param refusal why the file would not load, or null
     * @param rejects the first bad rows
     * @param parameters the values that it would set
     */
    public record Side(
            long accepted,
            long rejected,
            @Nullable String refusal,
            List<Reject> rejects,
            Map<String, JsonValue> parameters) {}

    /**
     * The rows into one output, matched by the line that they come from and compared in the columns that both sides have.
     *
     * @param columns a sentence for each column that is added, removed or of another type
     * @param samples the first differences
     */
    public record Comparison(
            String output,
            List<String> columns,
            long same,
            long changed,
            long added,
            long removed,
            List<Difference> samples) {
        boolean differs() {
            return !columns.isEmpty() || changed + added + removed > 0;
        }
    }

    /** One value, or without a column a whole row that only one side has. */
    public record Difference(
            long line,
            @Nullable String column,
            @Nullable String before,
            @Nullable String after) {}
}
