package io.filebus.read;

import io.filebus.bus.RefusedException;
import io.filebus.detect.Detection;
import io.filebus.detect.Detector;
import io.filebus.detect.Names;
import io.filebus.format.Cells;
import io.filebus.format.Sentences;
import io.filebus.format.Source;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Looks for the expected columns of a table in another dialect. Only a header can vouch for one. */
final class Drift {
    private final Source source;
    private final Layout given;
    private final Format format;
    private final @Nullable FormatType statedType;
    private final @Nullable String hint;

    /** A type that was only learned may drift too, from CSV to XLSX for one. */
    Drift(Source source, Layout given, @Nullable FormatType statedType, @Nullable String hint) {
        this.source = source;
        this.given = given;
        this.format = Layouts.format(given);
        this.statedType = statedType;
        this.hint = hint;
    }

    static boolean isPossible(Format format) {
        boolean placed = format.delimiter() != null || format.quote() != null || format.headerRow() != null;
        return !Boolean.FALSE.equals(format.header()) && (placed || (format.has(Trait.WIDTHS) && format.hasHeader()));
    }

    /** A sentence for each key that is not what was expected. */
    static List<String> differences(Layout expected, Layout found) {
        List<String> differences = new ArrayList<>();
        Format was = Layouts.format(expected);
        Format is = Layouts.format(found);
        differ(
                "type",
                was,
                is,
                format -> format.type() == null ? null : format.type().word(),
                differences);
        differ("delimiter", was, is, Format::delimiter, differences);
        differ("quote", was, is, Format::quote, differences);
        differ(
                "escape",
                was,
                is,
                format ->
                        format.escape() == null || format.escape().equals(format.quote()) ? "doubled" : format.escape(),
                differences);
        differ("headerRow", was, is, Format::headerRow, differences);
        if (is.has(Trait.WIDTHS) && !places(expected).equals(places(found))) {
            differences.add("The columns stand at other positions than in the layout, as the header shows.");
        }
        return differences;
    }

    /** The layout of another dialect that explains a refusal, or null. Other quoting alone would hide a cut-off file. */
    @Nullable
    Layout afterRefusal() throws IOException {
        Layout other = format.has(Trait.WIDTHS) ? null : detected();
        if (other == null || !hasColumns(other)) {
            return null;
        }
        Format found = Layouts.format(other);
        boolean recoded = format.encoding() != null && found.encoding() == null;
        Layout requoted = new Layout(found.withQuote(format.quote()).withEscape(format.escape()), other.columns());
        return recoded || !differences(given, requoted).isEmpty() ? other : null;
    }

    /** The layout for a table of another type than expected, or null if it lacks the columns. */
    @Nullable
    Layout ofOtherType() throws IOException {
        Layout other = detected();
        return other != null && hasColumns(other) ? other : null;
    }

    /** The layout of another dialect if the trial calls for one, or null. Refuses a file without the expected columns. */
    @Nullable
    Layout after(Trial trial) throws IOException {
        if (format.has(Trait.WIDTHS)) {
            return moved(trial);
        }
        boolean lacking = !trial.binding().missing().isEmpty();
        if (!lacking && trial.header() != null && trial.malformed() == 0) {
            return null;
        }
        Layout other = detected();
        Trial second = other == null ? null : tried(other);
        if (other != null && second != null && second.header() != null) {
            boolean better = lacking || trial.header() == null || (second.malformed() == 0 && !isQuoteLost(other));
            if (second.binding().missing().isEmpty()
                    && better
                    && !Layouts.format(other).equals(format)) {
                return other;
            }
            if (lacking
                    && second.binding().missing().size()
                            < trial.binding().missing().size()) {
                throw second.binding().refusal(" " + String.join(" ", differences(given, other)));
            }
        }
        if (lacking) {
            throw trial.binding().refusal("");
        }
        return null;
    }

    /** Refuses a file without a header if it has another delimiter, since nothing shows that its columns are the same. */
    void refuseOtherDelimiter() throws IOException {
        Layout other = detected();
        Trial trial = other == null ? null : tried(other);
        if (other != null
                && trial != null
                && !trial.records().isEmpty()
                && !differences(given, other).isEmpty()) {
            throw new RefusedException(
                    String.join(" ", differences(given, other))
                            + " Without a header, nothing shows that it has the same columns. If it has, set format.delimiter.");
        }
    }

    /** Without quotes or their escape, a row with a stray quote would pass. */
    private boolean isQuoteLost(Layout other) {
        return "".equals(Layouts.format(other).quote())
                || "".equals(Layouts.format(other).escape());
    }

    /** The given layout with the dialect that detection finds by itself, or null if that is no table. */
    private @Nullable Layout detected() throws IOException {
        boolean wide =
                format.encoding() != null && Fitting.isWide(format.charset().name());
        Format open = format.with(keys -> keys.type(statedType)
                .encoding(wide ? null : format.encoding())
                .delimiter(null)
                .quote(null)
                .escape(null)
                .headerRow(null));
        try {
            Format found = Detector.detect(source, new Layout(open, given.columns()), hint)
                    .format();
            if (!found.has(Trait.GRID) || found.has(Trait.WIDTHS)) {
                return null;
            }
            return new Layout(
                    open.with(keys -> keys.type(found.type())
                            .delimiter(found.delimiter())
                            .quote(found.quote())
                            .escape(found.escape())
                            .header(found.header())
                            .headerRow(found.headerRow())),
                    given.columns());
        } catch (RefusedException e) {
            return null;
        }
    }

    private boolean hasColumns(Layout other) throws IOException {
        Trial trial = tried(other);
        return trial != null
                && trial.header() != null
                && trial.binding().missing().isEmpty();
    }

    private @Nullable Trial tried(Layout other) throws IOException {
        try {
            return Trial.of(source, Detector.detect(source, other, hint).layout());
        } catch (RefusedException e) {
            return null;
        }
    }

    /** The columns at their new places, if the header has their names and they or the values are not where expected. */
    private @Nullable Layout moved(Trial trial) throws IOException {
        List<Column> columns = Layouts.columns(given);
        Cells header = trial.header();
        boolean overflows = Boolean.TRUE.equals(format.spaced()) && trial.malformed() > 0;
        if (header == null
                || (!overflows
                        && Arrays.equals(
                                Names.positions(columns, header.texts()),
                                IntStream.range(0, columns.size()).toArray()))) {
            return null;
        }
        Format open = format.withHeaderRow(null).withLineWidth(null);
        try {
            Detection found = Detector.detect(
                    source,
                    new Layout(
                            open,
                            columns.stream()
                                    .map(column -> column.withStart(null).withWidth(null))
                                    .toList()),
                    hint);
            List<Column> placed = new ArrayList<>();
            for (Column at : found.columns()) {
                placed.add(columns.get(placed.size())
                        .with(keys -> keys.start(at.start()).width(at.width()).align(at.align())));
            }
            var other = new Layout(
                    open.withHeaderRow(found.format().headerRow())
                            .withLineWidth(found.format().lineWidth())
                            .withSpaced(true),
                    placed);
            Trial second = tried(other);
            return second == null || second.malformed() > 0 ? null : other;
        } catch (RefusedException e) {
            return null;
        }
    }

    private static List<String> places(Layout layout) {
        return Layouts.columns(layout).stream()
                .map(column -> column.start() + "+" + column.width())
                .toList();
    }

    private static void differ(
            String key, Format was, Format is, Function<Format, @Nullable Object> value, List<String> into) {
        Object before = value.apply(was);
        Object after = value.apply(is);
        if (before != null && after != null && !before.equals(after)) {
            into.add("The file's " + key + " is " + shown(after) + ", not " + shown(before) + ".");
        }
    }

    private static String shown(Object value) {
        if (value.equals("\"") || value.equals("")) {
            return value.equals("") ? "none" : "a double quote";
        }
        return value instanceof String text ? Sentences.quote(text) : value.toString();
    }
}
