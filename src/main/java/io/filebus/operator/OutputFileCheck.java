package io.filebus.operator;

import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.project.OutputFile;
import io.filebus.read.Writing;
import java.util.List;
import java.util.stream.Stream;

/** Tries an {@code outputFile} of rows on save, also where its bus has no types yet. */
final class OutputFileCheck {
    private OutputFileCheck() {}

    /** Throws what keeps the output from being written as it is stated, as far as the columns of its bus are known. */
    static void check(OutputFile output, Format format, List<BusColumn> bus) {
        List<Column> chosen = output.columns() != null ? output.columns() : Writing.underTheirNames(format, bus);
        List<Column> typed = chosen.stream()
                .map(column -> withLikelyType(format, column, bus))
                .toList();
        SettingsCheck.requireValid(new Layout(format, typed));
        var unused = new Writing(format, typed);
    }

    /** Where neither the column nor the bus has a type, any will do that goes with the column's keys. */
    private static Column withLikelyType(Format format, Column column, List<BusColumn> bus) {
        int known = Columns.names(bus).indexOf(column.name());
        if (column.type() != null || known >= 0) {
            return known < 0 ? column : column.withType(bus.get(known).type());
        }
        return Stream.of(ColumnType.values())
                .map(column::withType)
                .filter(typed ->
                        Layouts.obstacles(new Layout(format, List.of(typed))).isEmpty())
                .findFirst()
                .orElse(column.withType(ColumnType.DECIMAL));
    }
}
