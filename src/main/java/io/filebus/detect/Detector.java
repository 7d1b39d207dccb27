package io.filebus.detect;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.filebus.bus.RefusedException;
import io.filebus.detect.Survey.Reach;
import io.filebus.format.RecordReader;
import io.filebus.format.Sentences;
import io.filebus.format.Source;
import io.filebus.format.whole.WholeReader;
import io.filebus.format.workbook.Workbook;
import io.filebus.format.xml.Declaration;
import io.filebus.layout.Column;
import io.filebus.layout.Emission;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.layout.Trait;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Completes a layout from a file's content. Every {@link Format#lasting lasting} key is kept, but for an encoding that XML
 * itself declares. The answer depends on nothing but the bytes, the layout and the hint, so never on the file's name.
 */
public final class Detector {
    /** How far a sample goes for a byte beyond ASCII. */
    private static final long ACCENT_SEARCH = 32 << 20;

    /** A dialect that scores this is a table, even if its lines also happen to be aligned. */
    private static final double SURELY_DELIMITED = 0.9;

    private final Source source;
    private final Sample sample;
    private List<Column> given;
    private final Reach reach;
    private final boolean typeIsDetected;
    private final Notes notes = new Notes();
    private Format format;
    private @Nullable FileKind kind;
    private boolean asciiOnly;
    private boolean encodingInDoubt;

    private Detector(Source source, Layout layout, Reach reach) throws IOException {
        this.source = source;
        this.sample = Sample.of(source);
        this.given = requireNonNullElse(layout.columns(), List.of());
        this.reach = reach;
        this.format = requireNonNullElse(layout.format(), Format.UNKNOWN).lasting();
        this.typeIsDetected = format.type() == null;
    }

    /**
     * Answers from a bounded sample. What the sample leaves ambiguous stays out of the layout, and a note says so.
     *
     * @param encodingHint the legacy charset to prefer when the bytes allow several
     */
    public static Detection detect(Source source, Layout given, @Nullable String encodingHint) throws IOException {
        return new Detector(source, given, Reach.SAMPLE).run(encodingHint);
    }

    /**
     * As {@link #detect}, but reads on for as long as the rest of the file could change the answer, in bounded memory.
     *
     * @throws RefusedException for what is ambiguous even so, with the line, the value and the setting to choose
     */
    public static Detection settle(Source source, Layout given, @Nullable String encodingHint) throws IOException {
        var detector = new Detector(source, given, Reach.PROOF);
        Detection detection = detector.run(encodingHint);
        List<String> doubts = detector.notes.doubts;
        if (!doubts.isEmpty()) {
            throw new RefusedException(String.join(" ", doubts.subList(0, Math.min(doubts.size(), 3))));
        }
        return detection;
    }

    /** The format with the file's type and encoding. */
    static Format typeAndEncoding(Source source, Format given, @Nullable String hint) throws IOException {
        var detector = new Detector(source, new Layout(given, null), Reach.SAMPLE);
        detector.findFormat(hint);
        return detector.format;
    }

    private Detection run(@Nullable String hint) throws IOException {
        findFormat(hint);
        Layout layout = switch (requireNonNull(format.type())) {
            case CSV -> grid(List.of(), UnaryOperator.identity());
            case XLSX, SPREADSHEETML -> sheet();
            case HTML -> format.table() == null ? page() : sheet();
            case FIXED -> fixed();
            case JSON, JSONL, XML -> tree();
            case TEXT, BINARY -> whole();
        };
        return new Detection(
                requireNonNull(layout.format()),
                requireNonNull(layout.columns()),
                emission(),
                List.copyOf(notes.all),
                List.copyOf(notes.warnings),
                asciiOnly,
                encodingInDoubt);
    }

    private void findFormat(@Nullable String hint) throws IOException {
        FormatType type = Kinds.implied(format, given);
        kind = type == null || type.has(Trait.SHEETS) ? FileKind.of(sample) : null;
        if (kind != null && type == null) {
            type = Kinds.of(kind, sample, !given.isEmpty(), notes);
        } else if (kind != null && kind.type().reads(type)) {
            type = kind.type();
        } else if (type == null && Kinds.isBinary(sample, format)) {
            notes.add("The file is binary: it has null bytes or control bytes.");
            type = FormatType.BINARY;
        }
        boolean text = type == null || type.has(Trait.ENCODING);
        if (given.isEmpty() && (text || format.type() == null) && FileEnd.hasGap(sample, text)) {
            notes.doubt("The file ends in zeros, as one does that is still being copied, so its columns are not known."
                    + " If it is complete, state its format and columns.");
        }
        format = format.withType(type);
        if (text) {
            String named = kind != null && kind.type() == FormatType.HTML ? Kinds.metaCharset(sample) : null;
            text(named == null ? hint : named);
        }
    }

    private Layout whole() {
        try {
            return new Layout(format, WholeReader.complete(given, requireNonNull(format.type())));
        } catch (RefusedException e) {
            throw kind == null
                    ? e
                    : new RefusedException(
                            kind.fileIs() + ", and has none of the layout's columns. " + e.getMessage(), e);
        }
    }

    /** Finds the encoding of a file of text, and then what else is left out. */
    private void text(@Nullable String hint) throws IOException {
        Charset declared = format.type() == null || format.has(Trait.ELEMENTS) || format.has(Trait.SHEETS)
                ? Declaration.legacyCharset(source)
                : null;
        if (declared != null && Encodings.provenUnicode(source) == null) {
            notes.add("The encoding is " + declared.name() + ": the XML declares it.");
            format = format.withEncoding(declared.name());
        }
        if (format.encoding() == null) {
            Encodings.Found found =
                    Encodings.find(sample, reach == Reach.SAMPLE ? ACCENT_SEARCH : Long.MAX_VALUE, hint);
            found.tell(notes);
            asciiOnly = found.proof() == Encodings.Proof.NONE;
            encodingInDoubt = found.proof() == Encodings.Proof.CLOSE;
            format = format.withEncoding(found.charset().name());
        }
        Charset charset = Encodings.named(requireNonNull(format.encoding()));
        boolean dialectGiven = format.delimiter() != null && format.quote() != null && format.escape() != null;
        if (format.type() == null || (format.type() == FormatType.CSV && !dialectGiven)) {
            typeAndDialect(sample.text(charset));
        }
    }

    private void typeAndDialect(String text) {
        if (format.type() == null) {
            format = format.withType(Kinds.ofMarkup(text, notes));
        }
        if (format.type() == null || format.type() == FormatType.CSV) {
            String table = text;
            Delimiters delimiters = Delimiters.of(text, format);
            if (delimiters.score() < SURELY_DELIMITED
                    || delimiters.trial().delimiter.equals("#")) {
                table = TableText.of(text);
                delimiters = table.equals(text) ? delimiters : Delimiters.of(table, format);
            }
            FormatType type = format.type() == null ? ofLines(table, delimiters) : FormatType.CSV;
            if (type == FormatType.TEXT || (type == FormatType.CSV && delimiters.score() == 0)) {
                Delimiters inner = TableText.amongProse(table, format, SURELY_DELIMITED);
                type = inner == null ? type : FormatType.CSV;
                delimiters = inner == null ? delimiters : inner;
            }
            if (format.type() == null) {
                notes.add(why(type));
                format = format.withType(type);
            }
            if (format.type() == FormatType.CSV) {
                format = delimiters.complete(format, notes);
            }
        }
    }

    private FormatType ofLines(String text, Delimiters delimiters) {
        boolean delimited = delimiters.score() > 0 && !Prose.is(text, delimiters.trial());
        if (delimited && delimiters.score() >= SURELY_DELIMITED) {
            return FormatType.CSV;
        }
        FixedColumns columns = FixedColumns.of(text.lines().toList());
        if (columns.areAligned() && !delimiters.beatsAlignment() && hasGivenNames(text)) {
            return FormatType.FIXED;
        }
        if (delimited || !given.isEmpty()) {
            return FormatType.CSV;
        }
        if (columns.areEven()) {
            return FormatType.FIXED;
        }
        return delimiters.score() > 0 || Prose.is(text) ? FormatType.TEXT : FormatType.CSV;
    }

    /** Whether a line has the layout's headings with padding between them. Without columns, any will do. */
    private boolean hasGivenNames(String text) {
        return given.isEmpty()
                || (given.size() > 1
                        && text.lines()
                                .map(line -> Names.key(line).replaceAll("\\s+", " "))
                                .anyMatch(line -> given.stream()
                                        .allMatch(
                                                column -> (" " + line + " ").contains(" " + Names.key(column) + " "))));
    }

    private static String why(FormatType type) {
        if (type == FormatType.FIXED) {
            return "The file has fixed widths: no delimiter cuts its lines, and their blanks or their ends line up.";
        }
        return type == FormatType.TEXT
                ? "The file is text: its lines are sentences, which neither a delimiter nor blanks cut alike."
                : "The file is CSV: it is text with a record on each line.";
    }

    /** A layout that a person may keep names no table, since each file's own tables decide. */
    private Layout page() throws IOException {
        String table = PageChoice.fitting(source, format, given, reach, notes);
        format = format.with(keys -> keys.table(table));
        Layout layout = sheet();
        return reach == Reach.SAMPLE
                ? new Layout(requireNonNull(layout.format()).with(keys -> keys.table(null)), layout.columns())
                : layout;
    }

    private Layout sheet() throws IOException {
        if (source instanceof Source.Worksheet) {
            return grid(List.of(), UnaryOperator.identity());
        }
        String stated = format.sheet();
        Sheets.Choice choice = Sheets.choose(source, format, given, notes);
        format = format.withSheet(choice.name());
        Layout layout = grid(List.of(), UnaryOperator.identity());
        // A layout that a person may keep names only a later sheet: the first one's name often carries a date.
        boolean named =
                !Workbook.isGlob(stated) && (reach != Reach.SAMPLE || (stated == null && choice.isOnlyLaterOne()));
        return named ? layout : new Layout(requireNonNull(layout.format()).withSheet(stated), layout.columns());
    }

    private Layout tree() throws IOException {
        Layout layout = Trees.complete(source, format, given, reach, notes);
        format = requireNonNull(layout.format());
        return data(requireNonNull(layout.columns()));
    }

    private Layout fixed() throws IOException {
        if (format.recordTypes() != null) {
            format = format.withHeader(requireNonNullElse(format.header(), false));
            return data(given);
        }
        if (!given.isEmpty()) {
            given = given.stream().allMatch(column -> column.width() == null) ? placed() : given;
            return grid(given, titlesWhole());
        }
        FixedLines lines = FixedLines.of(source, format, reach, notes);
        if (lines.areOneField() && typeIsDetected) {
            notes.doubt("The file has fixed widths, and its fields touch. Give each column its start and width. If each"
                    + " line is one value, set format.type to csv.");
        }
        format = lines.format().withSpaced(requireNonNullElse(format.spaced(), true));
        return lines.aligned(grid(lines.columns(), lines::view));
    }

    /** Where blanks part the given columns, a line that stands outside the table is one text, unless it has a heading. */
    private UnaryOperator<Row> titlesWhole() throws IOException {
        if (!Boolean.TRUE.equals(format.spaced())
                || format.headerRow() != null
                || Boolean.FALSE.equals(format.lineFeeds())) {
            return UnaryOperator.identity();
        }
        FixedLines lines = FixedLines.of(source, format, Reach.SAMPLE, new Notes());
        List<String> headings = given.stream().map(Names::key).toList();
        return row -> row.texts().stream().map(Names::key).anyMatch(headings::contains) ? row : lines.view(row);
    }

    /** The given columns where the file has them: under their names in the header, or else in order. */
    private List<Column> placed() throws IOException {
        Layout found = new Detector(source, new Layout(format, null), reach).fixed();
        List<Column> there = requireNonNull(found.columns());
        List<String> names = there.stream().map(Column::name).toList();
        Column last = there.isEmpty() ? null : there.getLast();
        format = requireNonNull(found.format());
        if (last != null && given.size() < there.size() && format.lineWidth() == null) {
            format = format.withLineWidth(requireNonNull(last.start()) + requireNonNull(last.width()) - 1);
        }
        int[] places = format.hasHeader() ? Names.positions(given, names) : Names.positions(given);
        List<Column> placed = new ArrayList<>();
        for (Column column : given) {
            int place = places[placed.size()];
            if (place < 0
                    || place >= there.size()
                    || (!format.hasHeader() && !Names.isPositional(column) && given.size() != there.size())) {
                throw new RefusedException("The column " + Sentences.quote(column.heading()) + " is not among the "
                        + Notes.count(there.size(), "column")
                        + " that blanks part in this file. Give each column its start and width.");
            }
            Column at = there.get(place);
            placed.add(
                    column.with(keys -> keys.start(at.start()).width(at.width()).align(at.align())));
        }
        return placed;
    }

    private Layout grid(List<Column> cut, UnaryOperator<Row> view) throws IOException {
        try (RecordReader reader = Readers.open(source, format, cut)) {
            return new Survey(reader, format, reach, notes).ofGrid(source, given, cut, view);
        }
    }

    /** Types the columns of a reader that gives data rows only. */
    private Layout data(List<Column> columns) throws IOException {
        try (RecordReader reader =
                Readers.open(reach == Reach.SAMPLE ? new Source.Start(source) : source, format, columns)) {
            return new Survey(reader, format, reach, notes).ofData(columns);
        }
    }

    private Emission emission() {
        if (format.type() == FormatType.TEXT && Prose.isLog(sample.text(format.charset()))) {
            notes.add("Each line is a message: the lines start with a date or a time, as in a log.");
            return Emission.LINE;
        }
        return format.has(Trait.ONE_VALUE) ? Emission.FILE : Emission.ROWS;
    }

    /** Whether detection takes the word for null among numbers or dates. */
    public static boolean isUsualNullWord(String word) {
        return Profile.isNullWord(word);
    }
}
