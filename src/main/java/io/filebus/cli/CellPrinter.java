package io.filebus.cli;

import io.filebus.detect.Detection;
import io.filebus.detect.Detector;
import io.filebus.detect.Readers;
import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import io.filebus.format.Source;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import io.filebus.read.Readings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.json.JsonFactory;

/** Prints each record of a file as a JSON array of its raw cells. */
final class CellPrinter {
    private CellPrinter() {}

    static void print(Path file, Layout layout, OutputStream out) throws IOException {
        JsonFactory factory = JsonFactory.builder().rootValueSeparator("").build();
        List<Column> columns = Layouts.fileColumns(layout);
        try (JsonGenerator json = factory.createGenerator(ObjectWriteContext.empty(), out)) {
            for (Source source : Readings.sources(file, layout)) {
                Detection found =
                        Detector.detect(source, new Layout(layout.format(), columns.isEmpty() ? null : columns), null);
                // Under a stated delimiter, a space before a quote makes the quote data.
                Format format = Layouts.format(layout).delimiter() == null
                        ? found.format().withSheet(Layouts.format(layout).sheet())
                        : found.format().withTrim(false);
                try (RecordReader reader = Readers.open(source, format, found.columns())) {
                    print(source, reader, format, json);
                }
            }
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }

    private static void print(Source source, RecordReader reader, Format format, JsonGenerator json)
            throws IOException {
        var cells = new Cells();
        int empty = 0;
        while (reader.next(cells)) {
            if (cells.fault() != null) {
                Console.tell(source.name() + ": line " + cells.line() + ": " + cells.fault());
            }
            if (cells.size() == 0) {
                // A sheet's rows keep their places, up to the last that has a value.
                empty += format.has(Trait.SHEETS) ? 1 : 0;
            } else {
                for (; empty > 0; empty--) {
                    json.writeRaw("[]\n");
                }
                json.writeStartArray();
                for (int cell = 0; cell < cells.size(); cell++) {
                    print(cells, cell, json);
                }
                json.writeEndArray();
                json.writeRaw('\n');
            }
        }
    }

    private static void print(Cells cells, int cell, JsonGenerator json) {
        if (cells.kind(cell) == Cells.Kind.ABSENT) {
            json.writeNull();
        } else if (cells.kind(cell) == Cells.Kind.NUMBER || cells.value(cell) instanceof Number) {
            json.writeNumber(cells.text(cell));
        } else if (cells.value(cell) instanceof Boolean flag) {
            json.writeBoolean(flag);
        } else {
            json.writeString(cells.text(cell));
        }
    }
}
