package io.filebus.project;

import io.filebus.bus.Word;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sets parameters from the rows. */
public record OutputParameters(String name, String from, List<Setting> parameters) implements Operator.Output {
    /**
     * What one parameter becomes.
     *
     * @param column by default the one with the parameter's name; for a count, none, which counts the rows
     * @param keep whether the next run starts with this value
     */
    public record Setting(
            String name,
            @Nullable Measure measure,
            @Nullable String column,
            @Nullable Boolean keep) {
        public Measure measureInForce() {
            return measure == null ? Measure.LAST : measure;
        }

        public @Nullable String columnInForce() {
            return column == null && measure != Measure.COUNT ? name : column;
        }

        public boolean kept() {
            return Boolean.TRUE.equals(keep);
        }
    }

    /** How rows come to one value. */
    public enum Measure implements Word {
        FIRST,
        LAST,
        COUNT,
        SUM,
        MIN,
        MAX
    }
}
