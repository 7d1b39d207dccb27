package io.filebus.catalog;

import io.filebus.bus.RefusedException;
import io.filebus.detect.Detection;
import io.filebus.detect.Detector;
import io.filebus.format.Source;
import io.filebus.format.workbook.Workbook;
import io.filebus.layout.Column;
import io.filebus.layout.Emission;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import io.filebus.read.ReadSettings;
import io.filebus.read.Reading;
import io.filebus.read.Readings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Previews a file with the reader of runs. A run reads on until nothing later could change its layout, so for a large file
 * the layout is first completed from a sample and then held to.
 */
final class FileStart {
    private static final int SMALL = 1 << 20;

    /** A little more than detection searches for a byte beyond ASCII. */
    private static final long MOST_BYTES = 34 << 20;

    private FileStart() {}

    static Preview read(Path file, ReadSettings settings) throws IOException {
        try {
            Source first = Readings.sources(file, settings.layout()).getFirst();
            if (isSmall(first) || settings.emission() == Emission.FILE) {
                return preview(first, settings);
            }
            return large(first, settings);
        } catch (RefusedException e) {
            return Preview.failed(String.valueOf(e.getMessage()));
        }
    }

    private static boolean isSmall(Source source) throws IOException {
        try (InputStream in = source.open()) {
            return in.readNBytes(SMALL).length < SMALL;
        }
    }

    private static Preview large(Source source, ReadSettings settings) throws IOException {
        Layout stated = settings.layout();
        List<Column> own = settings.emission() == Emission.ROWS ? Layouts.fileColumns(stated) : List.of();
        Detection found = Detector.detect(
                source, new Layout(stated.format(), own.isEmpty() ? null : own), settings.encodingHint());
        ReadSettings settled = settings.withLayout(new Layout(found.format(), stated.columns()))
                .withLearned(found.layout())
                .withStrict(true);
        // A workbook is read by random access, which only a plain source allows.
        return preview(
                found.format().has(Trait.SHEETS)
                        ? source
                        : new Source.Start(source.metered(FileStart::refuseBeyondStart)),
                settled);
    }

    private static Preview preview(Source source, ReadSettings settings) throws IOException {
        try (Reading reading = Readings.open(source, settings)) {
            Preview start = Workbook.isGlob(Layouts.format(settings.layout()).sheet())
                    ? Preview.ofSheets(reading.columns(), reading)
                    : Preview.of(reading.columns(), reading);
            List<String> header = Stream.ofNullable(reading.header()).toList();
            return new Preview(start.rows(), start.rejects(), reading.notes(), header, start.more(), null);
        }
    }

    private static void refuseBeyondStart(long bytesRead) {
        if (bytesRead > MOST_BYTES) {
            throw new RefusedException("A preview reads only the start of a file, and the start of this one"
                    + " does not settle its rows. A run reads on. Set any date pattern or decimal separator"
                    + " that detection left open, or try a smaller file.");
        }
    }
}
