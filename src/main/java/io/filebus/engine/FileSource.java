package io.filebus.engine;

import io.filebus.bus.BusColumn;
import io.filebus.folder.Marker;
import io.filebus.folder.Stamp;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.operator.Flow;
import io.filebus.project.Check;
import io.filebus.project.InputFile;
import io.filebus.project.Parameters;
import io.filebus.read.ReadSettings;
import io.filebus.read.Reading;
import io.filebus.read.Readings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A file as the source of a load.
 *
 * @param checks the control totals to meet
 */
record FileSource(
        Path path,
        Stamp stamp,
        ReadSettings settings,
        int parallel,
        List<Check> checks,
        @Nullable Marker marker) implements RowSource {

    /** How an input reads a file that arrived at the path in its parameter. */
    static ReadSettings settings(
            InputFile input, @Nullable Layout learned, @Nullable String encodingHint, Parameters parameters) {
        return new ReadSettings(
                layout(input),
                learned,
                input.emissionInForce(),
                Boolean.TRUE.equals(input.strict()),
                encodingHint,
                null,
                parameters.time(),
                parameters.value(input.pathParameter()) instanceof String path ? Path.of(path) : null,
                Map.of(),
                column -> false,
                column -> null,
                0,
                checks(input).stream().anyMatch(check -> check.footerField() != null));
    }

    static FileSource of(InputFile input, Path path, Stamp stamp, ReadSettings settings, @Nullable Marker marker) {
        return new FileSource(
                path, stamp, settings, Objects.requireNonNullElse(input.parallel(), 1), checks(input), marker);
    }

    /** For a file that has met its control totals before, which a corrected value must not undo. */
    static FileSource unchecked(Path path, Stamp stamp, ReadSettings settings) {
        return new FileSource(path, stamp, settings, 1, List.of(), null);
    }

    private static List<Check> checks(InputFile input) {
        return Objects.requireNonNullElse(input.checks(), List.of());
    }

    /** A check against the footer implies that there is one. */
    private static Layout layout(InputFile input) {
        Format format = Objects.requireNonNullElse(input.format(), Format.UNKNOWN);
        int footerRows = checks(input).stream()
                .filter(check -> check.footerField() != null)
                .mapToInt(check -> Objects.requireNonNullElse(check.footerRow(), 1))
                .max()
                .orElse(0);
        Format footed = format.lasting().withFooterRows(Objects.requireNonNullElse(format.footerRows(), footerRows));
        return footerRows > 0 && format.recordTypes() == null ? new Layout(footed, input.columns()) : input.layout();
    }

    @Override
    public Opened open(Flow flow, Parameters parameters) throws IOException {
        Set<String> used = flow.usedColumns();
        Reading reading = Readings.open(path, settings.withUsed(used));
        return new Opened(
                reading.columns(),
                reading,
                reading,
                Stream.ofNullable(reading.header()).toList());
    }

    @Override
    public int ways() {
        return Math.clamp(parallel, 1, 4 * Runtime.getRuntime().availableProcessors());
    }

    @Override
    public ControlTotals totals(List<BusColumn> columns) {
        return new ControlTotals(checks, columns, () -> marker == null ? Optional.empty() : marker.beside(path));
    }

    @Override
    public Optional<FileSource> asSent() {
        return settings.corrections().isEmpty()
                ? Optional.empty()
                : Optional.of(new FileSource(path, stamp, settings.withCorrections(Map.of()), 1, checks, marker));
    }

    @Override
    public boolean unchanged() throws IOException {
        return Stamp.of(path).equals(Optional.of(stamp));
    }
}
