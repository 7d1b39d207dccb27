package io.filebus.read;

import static java.util.Objects.requireNonNull;

import io.filebus.bus.RefusedException;
import io.filebus.detect.Detection;
import io.filebus.detect.Detector;
import io.filebus.detect.Encodings;
import io.filebus.detect.ExpectedType;
import io.filebus.format.Source;
import io.filebus.layout.Column;
import io.filebus.layout.Emission;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fits what a project expects to one source. A source that departs from it is read right with a note, or refused. */
final class Fitting {
    /**
     * The outcome.
     *
     * @param layout complete, and without origin columns
     * @param lasting what this source shows that holds for later ones too
     */
    record Fit(Layout layout, Layout lasting, List<String> notes) {}

    private final Source source;
    private final ReadSettings settings;
    private final Format stated;
    private final Layout expected;
    private final @Nullable String misfit;
    private final List<String> notes = new ArrayList<>();
    private @Nullable String hint;

    Fitting(Source source, Layout expected, ReadSettings settings) throws IOException {
        this.source = source;
        this.settings = settings;
        this.stated = Layouts.format(settings.layout()).stated();
        // Any text has lines, whatever kind of file it is.
        ExpectedType type = settings.emission() == Emission.ROWS
                ? ExpectedType.check(source, expected, stated)
                : new ExpectedType(Layouts.format(expected).type(), null);
        this.misfit = type.misfit();
        this.expected = EarlierRows.placed(
                new Layout(Layouts.format(expected).withType(type.type()), expected.columns()), source, settings);
        this.hint = settings.encodingHint();
    }

    Fit fit() throws IOException {
        if (misfit != null) {
            return ofOtherType(misfit);
        }
        if (settings.strict()) {
            requireEncoding();
            Detection found = settle(expected);
            return fit(found, found.layout());
        }
        Format format = Layouts.format(expected);
        Layout given = new Layout(withLikelyEncoding(format), expected.columns());
        if (expected.columns() == null || !Drift.isPossible(format)) {
            Detection found = provedAgainIfRecoded(given);
            return fit(found, expected.columns() == null ? found.layout() : respelled(found.layout(), null));
        }
        var drift = new Drift(source, given, stated.type(), hint);
        Detection found;
        Trial trial;
        try {
            found = provedAgainIfRecoded(given);
            trial = Trial.of(source, found.layout());
        } catch (RefusedException e) {
            Layout other = drift.afterRefusal();
            if (other == null) {
                throw e;
            }
            return drifted(other);
        }
        Layout other = drift.after(trial);
        return other == null ? fit(found, respelled(found.layout(), trial)) : drifted(other);
    }

    /** A type that was only learned gives way, if the file has the expected headings. */
    private Fit ofOtherType(String refusal) throws IOException {
        boolean mayDrift = !settings.strict()
                && stated.type() == null
                && expected.columns() != null
                && Layouts.format(expected).hasHeader();
        Layout given = new Layout(Layouts.format(expected).withEncoding(stated.encoding()), expected.columns());
        Layout other = mayDrift ? new Drift(source, given, null, hint).ofOtherType() : null;
        if (other == null) {
            throw new RefusedException(refusal);
        }
        return drifted(other);
    }

    private Fit drifted(Layout other) throws IOException {
        List<String> differences = Drift.differences(expected, other);
        boolean onlyMoved = Drift.differences(
                        expected, new Layout(Layouts.format(other).withHeaderRow(null), other.columns()))
                .isEmpty();
        Detection found = onlyMoved ? provedAgainIfRecoded(other) : provedAgain(other, String.join(" ", differences));
        notes.addAll(differences);
        return new Fit(respelled(found.layout(), null), Layout.UNKNOWN, notes(found));
    }

    private Fit fit(Detection found, Layout layout) {
        Format format = found.format().withEncoding(found.lastingEncoding());
        Layout lasting =
                recoded(found) == null ? Expectation.lasting(new Layout(format, found.columns())) : Layout.UNKNOWN;
        return new Fit(layout, lasting, notes(found));
    }

    private List<String> notes(Detection found) {
        String recoded = recoded(found);
        List<String> all = new ArrayList<>(recoded == null ? List.of() : List.of(recoded));
        all.addAll(notes);
        all.addAll(found.warnings());
        return all;
    }

    private Layout respelled(Layout layout, @Nullable Trial trial) throws IOException {
        Format format = Layouts.format(layout);
        if (!format.has(Trait.GRID) || format.has(Trait.OWN_NUMBERS)) {
            return layout;
        }
        Trial start = trial == null ? Trial.of(source, layout) : trial;
        if (!start.binding().missing().isEmpty()) {
            return layout;
        }
        if (format.has(Trait.DELIMITERS)
                && start.header() == null
                && start.records().isEmpty()
                && start.malformed() > 0) {
            new Drift(source, expected, format.type(), hint).refuseOtherDelimiter();
        }
        return new Conventions(layout, start, notes)
                .respelled(
                        open -> Detector.detect(source, open, hint).layout(),
                        open -> settle(open).layout());
    }

    private Detection provedAgainIfRecoded(Layout given) throws IOException {
        Detection found = settle(given);
        String recoded = recoded(found);
        return recoded == null || given.columns() == null
                ? found
                : provedAgain(
                        new Layout(
                                Layouts.format(given)
                                        .withEncoding(found.format().encoding()),
                                given.columns()),
                        recoded);
    }

    /** A file from another program may also have another order of day and month, and another decimal mark. */
    private Detection provedAgain(Layout given, String difference) throws IOException {
        Detection found;
        try {
            found = settle(Conventions.unproved(given));
        } catch (RefusedException e) {
            throw new RefusedException(
                    difference + " So its numbers and dates must prove their spelling again. " + e.getMessage()
                            + " The layout must then also say what differs.",
                    e);
        }
        List<Column> before = Layouts.columns(expected);
        for (int i = 0; i < before.size(); i++) {
            String note = Conventions.difference(
                    Layouts.format(expected),
                    before.get(i),
                    found.format(),
                    found.columns().get(i));
            if (note != null && !notes.contains(note)) {
                notes.add(note);
            }
        }
        return found;
    }

    /** UTF-8 is left to detection, as the bytes prove or disprove it. Any other encoding is checked against the text. */
    private Format withLikelyEncoding(Format format) throws IOException {
        if (format.encoding() == null || format.lacksEncoding()) {
            return format;
        }
        Charset charset = format.charset();
        if (charset.equals(StandardCharsets.UTF_8) || charset.equals(StandardCharsets.US_ASCII)) {
            // Fields of packed digits would pass for a legacy charset.
            return format.widthUnit() == Format.WidthUnit.BYTES ? format : format.withEncoding(null);
        }
        boolean chosen = stated.encoding() != null;
        String proven = isWide(charset.name()) || (chosen && format.widthUnit() == Format.WidthUnit.BYTES)
                ? Encodings.provenUnicode(source)
                : Encodings.inPlaceOf(charset, chosen, source, hint);
        if (proven == null && !isWide(charset.name())) {
            hint = charset.name();
        }
        return proven == null || isSame(proven, charset) ? format : format.withEncoding(proven);
    }

    private void requireEncoding() throws IOException {
        Format format = Layouts.format(expected);

        String proven = format.encoding() == null
                        || format.lacksEncoding()
                        || format.charset().equals(StandardCharsets.UTF_8)
                ? null
                : Encodings.provenUnicode(source);
        if (proven != null && !isSame(proven, format.charset())) {
            throw new RefusedException(recoded(proven) + " Set format.encoding, or turn strict off.");
        }
    }

    private @Nullable String recoded(Detection found) {
        Format format = Layouts.format(expected);
        String encoding = found.format().encoding();
        boolean same = format.encoding() == null
                || encoding == null
                || (found.asciiOnly() && !isWide(format.charset().name()));
        return same || isSame(requireNonNull(encoding), format.charset()) ? null : recoded(requireNonNull(encoding));
    }

    private String recoded(String encoding) {
        return "The file is in " + encoding + ", not "
                + Layouts.format(expected).encoding() + ".";
    }

    /** UTF-16 takes either byte order from its mark. */
    private static boolean isSame(String found, Charset charset) {
        return Charset.forName(found).equals(charset) || (isWide(found) && found.startsWith(charset.name()));
    }

    static boolean isWide(String encoding) {
        return encoding.startsWith("UTF-16") || encoding.startsWith("UTF-32");
    }

    private Detection settle(Layout given) throws IOException {
        return Detector.settle(source, given, hint);
    }
}
