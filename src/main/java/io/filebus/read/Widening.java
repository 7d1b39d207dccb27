package io.filebus.read;

import io.filebus.bus.ColumnType;
import io.filebus.bus.RefusedException;
import io.filebus.format.Source;
import io.filebus.layout.Column;
import io.filebus.layout.Emission;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.read.Fitting.Fit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Finds column types that hold for every entry of an archive, and every sheet that is read. */
final class Widening {
    private Widening() {}

    /** The first source's fit, with each detected type wide enough for the other sources too. */
    static Fit first(List<Source> sources, ReadSettings settings) throws IOException {

        Source source = sources.getFirst();
        try {
            Fit first = Plans.of(source, settings);
            List<Column> expected = Layouts.columns(Expectation.of(settings.layout(), settings.learned()));
            boolean typed = !expected.isEmpty() && expected.stream().allMatch(column -> column.type() != null);
            if (sources.size() == 1 || typed || settings.emission() != Emission.ROWS) {
                return first;
            }
            List<Column> columns = new ArrayList<>(Layouts.fileColumns(first.layout()));
            ReadSettings encoded = withEncoding(settings, Layouts.format(first.lasting()));
            for (Source other : sources.subList(1, sources.size())) {
                source = other;
                List<Column> theirs = Layouts.columns(Plans.of(other, encoded).layout());
                columns.replaceAll(column -> widened(column, theirs));
            }
            source = sources.getFirst();
            return Plans.of(
                    source, settings.withLearned(new Layout(first.lasting().format(), columns)));
        } catch (RefusedException e) {
            throw FileReading.named(source, sources, e);
        }
    }

    /** The encoding that the first source shows settles a close call in the others. */
    private static ReadSettings withEncoding(ReadSettings settings, Format first) {
        return first.encoding() == null || settings.learned() != null
                ? settings
                : settings.withLearned(
                        new Layout(Format.UNKNOWN.withType(first.type()).withEncoding(first.encoding()), null));
    }

    private static Column widened(Column column, List<Column> others) {
        ColumnType own = Layouts.type(column);
        ColumnType other = others.stream()
                .filter(candidate -> candidate.name().equalsIgnoreCase(column.name()))
                .map(Layouts::type)
                .findFirst()
                .orElse(own);
        if (own == other) {
            return column;
        }
        if (own.isNumber() && other.isNumber()) {
            return column.withType(own.compareTo(other) > 0 ? own : other);
        }
        return column.with(keys -> keys.type(ColumnType.STRING).pattern(null).nullWords(null));
    }
}
