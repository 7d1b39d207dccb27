package io.filebus.catalog;

import io.filebus.bus.Word;
import io.filebus.layout.Column;
import io.filebus.layout.Emission;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.project.AfterRead;
import io.filebus.project.OutputTable;
import io.filebus.project.Trigger;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a person has decided in the catalog. {@code docs/catalog.md} says what each key means.
 *
 * @param file the template file, from {@code folder}
 * @param columns those of the file, whatever the emission is
 * @param leftOut the headings of the file's columns that are not wanted, and so are not suggested next time
 * @param overwrite the customised objects that may be replaced
 * @param basedOn the version of the project that was reviewed, 0 if there was none
 */
@RecordBuilder
public record Plan(
        String project,
        String connection,
        @Nullable String folder,
        @Nullable String file,
        @Nullable Format format,
        @Nullable List<Column> columns,
        @Nullable List<String> leftOut,
        String mask,
        Emission emission,
        @Nullable Boolean ignoreHeader,
        @Nullable Envelope envelope,
        AfterRead afterRead,
        Cron schedule,
        @Nullable Target target,
        Names names,
        @Nullable List<Part> overwrite,
        @Nullable Integer basedOn)
        implements PlanBuilder.With {
    /** The objects that the catalog generates. */
    public enum Part implements Word {
        INPUT,
        TRANSFORMER,
        BUS,
        TABLE,
        SCHEDULE
    }

    /** The names of the columns that a line travels in. */
    public record Envelope(String file, String path, String line, String content) {
        public static final Envelope USUAL = new Envelope("file", "path", "line", "content");

        List<String> names() {
            return List.of(file, path, line, content);
        }
    }

    /** When the folder is scanned. */
    public record Cron(String expression, @Nullable String zone) {
        public Trigger.Cron trigger() {
            return new Trigger.Cron(expression, zone, null);
        }
    }

    /** A table to load. */
    public record Target(
            String connection,
            String table,
            OutputTable.@Nullable Mode mode,
            @Nullable List<String> key) {}

    /** The names of the operators. */
    public record Names(String input, String transformer, String bus, String table) {
        static final Names USUAL = new Names("read", "split", "keep", "load");
    }

    public Layout layout() {
        return new Layout(format, columns);
    }
}
