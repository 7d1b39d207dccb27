package io.filebus.detect;

import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import io.filebus.format.Sentences;
import io.filebus.format.Source;
import io.filebus.format.xlsx.Workbook;
import io.filebus.format.xlsx.Workbook.Sheet;
import io.filebus.format.xlsx.XlsxReader;
import io.filebus.layout.Format;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** Which sheet of a workbook is read. */
public final class Sheets {
    private static final int MOST_TRIED = 10;

    private Sheets() {}

    /** The worksheets, in their order. */
    public static List<Sheet> of(Source source, Format format) throws IOException {
        try (Workbook workbook = Workbook.open(source, format.limitsInForce())) {
            return workbook.sheets();
        }
    }

    /**
     * The first worksheet that has a value, with a note on the others. Only a later one is named in the format: the
     * first sheet's name often carries a date, and would not fit tomorrow's file.
     */
    static Format choose(Source source, Format format, Notes notes) throws IOException {
        List<Sheet> sheets = format.sheet() == null ? of(source, format) : List.of();
        if (sheets.size() < 2) {
            return format;
        }
        Sheet chosen = sheets.getFirst();
        for (Sheet sheet : sheets.subList(0, Math.min(sheets.size(), MOST_TRIED))) {
            if (hasValue(source, format.withSheet(sheet.name()))) {
                chosen = sheet;
                break;
            }
        }
        notes.warn("The sheet " + Sentences.quote(chosen.name()) + (chosen.hidden() ? ", which is hidden," : "")
                + " is read, as the first with values. The workbook has "
                + sheets.stream()
                        .limit(MOST_TRIED)
                        .map(sheet -> Sentences.quote(sheet.name()))
                        .collect(Collectors.joining(", "))
                + "; set sheet to read another.");
        return chosen.equals(sheets.getFirst()) ? format : format.withSheet(chosen.name());
    }

    private static boolean hasValue(Source source, Format format) throws IOException {
        try (RecordReader reader = XlsxReader.open(source, format)) {
            return reader.next(new Cells());
        }
    }
}
