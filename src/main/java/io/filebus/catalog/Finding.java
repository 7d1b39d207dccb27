package io.filebus.catalog;

import io.filebus.detect.Detection;
import io.filebus.detect.Detector;
import io.filebus.detect.Sheets;
import io.filebus.detect.Structure;
import io.filebus.format.Source;
import io.filebus.format.workbook.Workbook;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatBuilder;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import io.filebus.read.Readings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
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
        Detection found = marked(Detector.detect(source, given, encodingHint), given);
        Format format = found.format();

        return new Finding(
                found,
                new Layout(lasting(found, Layouts.format(given)), found.columns()),
                format.lacksEncoding() ? List.of() : lines(source, format),
                format.has(Trait.SHEETS)
                        ? Sheets.of(source, format).stream()
                                .map(Workbook.Sheet::name)
                                .toList()
                        : List.of(),
                format.has(Trait.NODES) ? Structure.ofSample(source, format) : null);
    }

    /** A number type that is saved as it was found must not pass for a person's choice, or later codes would lose their zeros. */
    private static Detection marked(Detection found, Layout given) {
        Set<String> typed = Layouts.columns(given).stream()
                .filter(column -> column.type() != null)
                .map(Column::name)
                .collect(Collectors.toSet());
        boolean whole = found.format().has(Trait.ONE_VALUE);
        return found.withColumns(found.columns().stream()
                .map(column -> !whole
                                && column.origin() == null
                                && Layouts.type(column).isNumber()
                                && !typed.contains(column.name())
                        ? column.withDetected(true)
                        : column)
                .toList());
    }

    /** The same with another encoding to save, or none. */
    Finding withLastingEncoding(@Nullable String encoding) {
        var layout = new Layout(Layouts.format(lasting).withEncoding(encoding), lasting.columns());
        return new Finding(detection, layout, lines, sheets, structure);
    }

    /**
     * Title and footer rows come and go, a sample may leave its encoding open, and headings find their sheet, so those are saved
     * only where a person stated them.
     */
    private static Format lasting(Detection found, Format stated) {
        return FormatBuilder.builder(found.format())
                .encoding(found.lastingEncoding() == null ? stated.encoding() : found.lastingEncoding())
                .sheet(
                        found.format().hasHeader()
                                ? stated.sheet()
                                : found.format().sheet())
                .headerRow(stated.headerRow())
                .skipRows(stated.skipRows())
                .footerRows(stated.footerRows())
                .build();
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
