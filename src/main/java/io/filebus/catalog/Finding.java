package io.filebus.catalog;

import io.filebus.detect.Detection;
import io.filebus.detect.Detector;
import io.filebus.detect.Sheets;
import io.filebus.detect.Structure;
import io.filebus.format.Source;
import io.filebus.format.workbook.Workbook;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import io.filebus.read.Readings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the start of a file shows.
 *
 * @param detection the complete answer for this file, with its evidence
 * @param lasting the part of it to save, which holds for tomorrow's file too
 * @param lines the first lines, decoded; none for a workbook or a binary file
 * @param sheets the sheets of a workbook
 * @param structure the nodes of XML or JSON
 */
public record Finding(
        Detection detection,
        Layout lasting,
        List<String> lines,
        List<String> sheets,
        @Nullable Structure structure) {
    private static final int SHOWN_BYTES = 64 << 10;
    private static final int SHOWN_LINES = 30;
    private static final int SHOWN_WIDTH = 2000;

    /** Of an archive, its first entry. */
    static Finding of(Path file, Layout given, @Nullable String encodingHint) throws IOException {
        Source source = Readings.sources(file, given).getFirst();
        Detection found = Detector.detect(source, given, encodingHint).marked(given);
        Format format = found.format();
        Format lasting =
                format.lasting().withFooterRows(Layouts.format(given).stated().footerRows());
        return new Finding(
                found,
                new Layout(lasting, found.columns()),
                format.lacksEncoding() ? List.of() : lines(source, format),
                format.has(Trait.SHEETS)
                        ? Sheets.of(source, format).stream()
                                .map(Workbook.Sheet::name)
                                .toList()
                        : List.of(),
                format.has(Trait.NODES) ? Structure.ofSample(source, format) : null);
    }

    /** The same with another encoding to save, or none. */
    Finding withLastingEncoding(@Nullable String encoding) {
        var layout = new Layout(Layouts.format(lasting).withEncoding(encoding).lasting(), lasting.columns());
        return new Finding(detection, layout, lines, sheets, structure);
    }

    private static List<String> lines(Source source, Format format) throws IOException {
        String text;
        try (InputStream in = source.open()) {
            text = new String(in.readNBytes(SHOWN_BYTES), format.charset()).replaceFirst("^\uFEFF", "");
        }
        Integer width = Boolean.FALSE.equals(format.lineFeeds()) ? format.lineWidth() : null;
        Stream<String> lines = width == null
                ? text.lines()
                : IntStream.iterate(0, at -> at < text.length(), at -> at + width)
                        .mapToObj(at -> text.substring(at, Math.min(text.length(), at + width)));
        return lines.limit(SHOWN_LINES)
                .map(line -> line.substring(0, Math.min(line.length(), SHOWN_WIDTH)))
                .toList();
    }
}
