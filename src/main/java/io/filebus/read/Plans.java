package io.filebus.read;

import io.filebus.bus.ColumnType;
import io.filebus.bus.RefusedException;
import io.filebus.detect.Detection;
import io.filebus.detect.Detector;
import io.filebus.format.Sentences;
import io.filebus.format.Source;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatBuilder;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import io.filebus.read.Fitting.Fit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

/** The layout to read a source with, for each emission. */
final class Plans {
    private Plans() {}

    /** The layout of the fit is that of the bus: it has the origin columns too. */
    static Fit of(Source source, ReadSettings settings) throws IOException {
        return switch (settings.emission()) {
            case ROWS -> rows(source, Expectation.of(settings.layout(), settings.learned()), settings);
            case LINE -> lines(source, settings);
            case FILE -> whole(source, settings);
        };
    }

    private static Fit rows(Source source, Layout expected, ReadSettings settings) throws IOException {
        Fit fit = new TargetFitting(settings).fit(source, expected);
        NewCurrency.refuse(expected, fit.layout(), settings);
        List<Column> stated = Layouts.columns(settings.layout());
        List<Column> columns = new ArrayList<>();
        Iterator<Column> read = Layouts.columns(fit.layout()).iterator();
        if (Layouts.fileColumns(settings.layout()).isEmpty()) {
            read.forEachRemaining(columns::add);
        }
        for (Column column : stated) {
            if (column.origin() != null
                    && columns.stream().anyMatch(other -> other.name().equals(column.name()))) {
                throw new RefusedException("The file has a column " + Sentences.quote(column.name())
                        + ", which is also the name of an origin column. Rename that one.");
            }
            columns.add(column.origin() == null ? read.next() : column.withType(Layouts.type(column)));
        }
        return new Fit(new Layout(fit.layout().format(), columns), fit.lasting(), fit.notes());
    }

    /** The file's own columns are only found to place its header and footer. */
    private static Fit lines(Source source, ReadSettings settings) throws IOException {
        Layout stated = new Layout(settings.layout().format(), null);
        Format expected = Layouts.format(Expectation.of(stated, settings.learned()));
        Detection sample =
                Detector.detect(source, new Layout(expected.withEncoding(null), null), settings.encodingHint());
        FormatType type = Objects.requireNonNull(sample.format().type());
        if (!type.has(Trait.LINES)) {
            throw new RefusedException(
                    "The file is " + type.word() + ", which has no lines. Set emission to rows or file.");
        }
        List<Column> texts = sample.columns().stream()
                .map(column -> column.with(keys -> keys.type(ColumnType.STRING).pattern(null)))
                .toList();
        Format found = sample.format().withEncoding(expected.encoding());
        Fit fit = new Fitting(source, new Layout(found, texts), settings).fit();
        Format format = Layouts.format(fit.layout());
        if (Boolean.FALSE.equals(format.lineFeeds()) && format.lineWidth() == null) {
            throw new RefusedException("A file without line feeds needs format.lineWidth to be read in lines.");
        }
        // The dialect is found anew each day, as no expected columns could show that it has changed.
        Format lasting = FormatBuilder.builder()
                .type(type)
                .encoding(Layouts.format(fit.lasting()).encoding())
                .header(format.header())
                .build();
        List<String> notes = new ArrayList<>(fit.notes());
        notes.addAll(sample.warnings());
        return new Fit(
                new Layout(format, Readings.envelope(settings.layout().columns())), new Layout(lasting, null), notes);
    }

    private static Fit whole(Source source, ReadSettings settings) throws IOException {
        Format stated = Layouts.format(Expectation.of(settings.layout(), settings.learned()));
        FormatType type = stated.type() != null ? stated.type() : detected(source, stated, settings);

        Format format = FormatBuilder.builder()
                .type(type.asOneValue())
                .encoding(type.has(Trait.ENCODING) ? stated.encoding() : null)
                .limits(stated.limits())
                .build();
        List<Column> columns = Layouts.fileColumns(settings.layout());
        return rows(source, new Layout(format, columns.isEmpty() ? null : columns), settings);
    }

    /** What no reader takes is still bytes. */
    private static FormatType detected(Source source, Format stated, ReadSettings settings) throws IOException {
        try {
            return Objects.requireNonNull(Detector.detect(source, new Layout(stated, null), settings.encodingHint())
                    .format()
                    .type());
        } catch (RefusedException e) {
            return FormatType.BINARY;
        }
    }
}
