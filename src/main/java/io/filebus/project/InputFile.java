package io.filebus.project;

import io.filebus.bus.Word;
import io.filebus.layout.Column;
import io.filebus.layout.Emission;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Picks up files from a folder connection and reads them. {@code docs/pickup.md} says what each key means. */
@RecordBuilder
public record InputFile(
        String name,
        String connection,
        @Nullable String folder,
        @Nullable String mask,
        @Nullable String regex,
        @Nullable String exclude,
        @Nullable Boolean subfolders,
        @Nullable Recognition recognition,
        @Nullable String templateFile,
        @Nullable String templateText,
        @Nullable Order orderBy,
        @Nullable Integer settleSeconds,
        @Nullable String marker,
        @Nullable Format format,
        @Nullable List<Column> columns,
        @Nullable Emission emission,
        @Nullable Boolean strict,
        @Nullable Integer parallel,
        @Nullable Long maxRejects,
        @Nullable List<Check> checks,
        @Nullable Duplicates duplicates,
        @Nullable Boolean supersede,
        @Nullable Boolean strictOrder,
        @Nullable AfterRead afterRead)
        implements Operator, InputFileBuilder.With {

    private static final int SETTLE_SECONDS = 5;
    private static final int UNFINISHED_FACTOR = 12;

    /** Which files a run reads. */
    public enum Recognition implements Word {
        TEMPLATE,
        PARAMETER,
        OLDEST,
        BOOKMARK,
        ALL
    }

    /** What decides which of two files is the older. */
    public enum Order implements Word {
        MODIFIED,
        CREATED,
        NAME
    }

    /** What to do with the bytes of an earlier file under another name. */
    public enum Duplicates implements Word {
        HOLD,
        SKIP,
        LOAD
    }

    public Layout layout() {
        return new Layout(format, columns);
    }

    /** The name of the parameter that this operator adds to its project. */
    public String pathParameter() {
        return name + ".path";
    }

    public Recognition recognitionInForce() {
        return recognition == null ? Recognition.ALL : recognition;
    }

    public Emission emissionInForce() {
        return emission == null ? Emission.ROWS : emission;
    }

    public Duration settleTime() {
        return Duration.ofSeconds(settleSeconds == null ? SETTLE_SECONDS : settleSeconds);
    }

    /** How long a file that looks unfinished must stand still. */
    public Duration longSettleTime() {
        return settleTime().multipliedBy(UNFINISHED_FACTOR);
    }

    public long rejectsAllowed() {
        return maxRejects == null ? 0 : maxRejects;
    }

    /** A template file stays where it is unless the project says otherwise. */
    public AfterRead afterReadInForce() {
        if (afterRead != null) {
            return afterRead;
        }
        return AfterRead.of(recognition == Recognition.TEMPLATE ? AfterRead.Action.NONE : AfterRead.Action.MOVE);
    }
}
