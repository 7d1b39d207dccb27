package io.filebus.run.load;

import io.filebus.bus.BusColumn;
import io.filebus.folder.Marker;
import io.filebus.folder.Stamp;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.ledger.LedgerFile;
import io.filebus.operator.Flow;
import io.filebus.project.Check;
import io.filebus.project.InputFile;
import io.filebus.project.Parameters;
import io.filebus.read.ReadSettings;
import io.filebus.read.Reading;
import io.filebus.read.Readings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file as the input of a load. */
public record FileInput(Opener opener, Path path, Stamp stamp, long afterLine, Instant loadTime) implements Input {
    /** How an operator reads its files at present. */
    public record Opener(
            InputFile input,
            @Nullable Layout learned,
            @Nullable String encodingHint,
            @Nullable Marker marker) {
        public FileInput of(LedgerFile file, Path path, Stamp stamp, Instant loadTime) {
            return new FileInput(
                    this, path, stamp, file.waiver() == LedgerFile.Waiver.NEW_ROWS ? file.afterLine() : 0, loadTime);
        }

        /** What, besides the project's version, decides the rows. */
        public String digest() {
            return Objects.toString(learned) + encodingHint;
        }

        public ReadSettings settings(@Nullable Set<String> used, Instant loadTime) {
            return new ReadSettings(
                    layout(),
                    learned,
                    input.emissionInForce(),
                    Boolean.TRUE.equals(input.strict()),
                    encodingHint,
                    used,
                    loadTime);
        }

        /** A check against the footer implies that there is one. */
        private Layout layout() {
            Format format = Objects.requireNonNullElse(input.format(), Format.UNKNOWN);
            int footerRows = checks().stream()
                    .filter(check -> check.footerField() != null)
                    .mapToInt(check -> Objects.requireNonNullElse(check.footerRow(), 1))
                    .max()
                    .orElse(0);
            boolean implied = footerRows > 0 && format.footerRows() == null && format.recordTypes() == null;
            return implied ? new Layout(format.withFooterRows(footerRows), input.columns()) : input.layout();
        }

        List<Check> checks() {
            return Objects.requireNonNullElse(input.checks(), List.of());
        }
    }

    @Override
    public Opened open(Flow flow, Parameters parameters) throws IOException {
        Set<String> used = flow.usedColumns();
        if (used != null) {
            used = new HashSet<>(used);
            opener.checks().stream().map(Check::column).filter(Objects::nonNull).forEach(used::add);
        }
        Reading reading = Readings.open(path, opener.settings(used, loadTime));
        return new Opened(reading.columns(), Stream.ofNullable(reading.header()).toList(), reading, reading);
    }

    @Override
    public int ways() {
        return Math.clamp(
                Objects.requireNonNullElse(opener.input().parallel(), 1),
                1,
                4 * Runtime.getRuntime().availableProcessors());
    }

    @Override
    public Totals totals(List<BusColumn> columns) {
        Marker marker = opener.marker();
        return new Totals(opener.checks(), columns, () -> marker == null ? Optional.empty() : marker.beside(path));
    }

    @Override
    public boolean unchanged() throws IOException {
        return Stamp.of(path).equals(Optional.of(stamp));
    }
}
