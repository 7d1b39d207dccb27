package io.filebus.detect;

import io.filebus.detect.NumberTally.Marked;
import io.filebus.detect.Shapes.Shape;
import io.filebus.format.Cells;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;

/** Tells the rows that close a table, such as totals and remarks, from its data. */
public final class Footer {
    /** The most rows that are taken for a footer. */
    public static final int MOST_ROWS = 12;

    private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.UNICODE_CHARACTER_CLASS;
    private static final String TOTAL =
            "(grand |sub-?|overall )?(totals?|totale|totaal|totalt|totaux|sum|summe|summa|suma|somme|soma"
                    + "|gesamt(summe)?|insgesamt|razem|ogółem|łącznie|celkem|spolu|összesen|ukupno|skupaj|toplam|yhteensä|i alt"
                    + "|итого|всего|разом|合計|合计|总计|總計|합계)( général| general| geral)?";
    private static final Pattern TOTAL_ALONE = Pattern.compile("\\W{0,4}" + TOTAL + "\\W{0,4}", FLAGS);
    private static final Pattern TOTAL_FIRST = Pattern.compile("\\W{0,4}" + TOTAL + "\\b.*", FLAGS | Pattern.DOTALL);
    private static final Pattern REMARK = Pattern.compile(
            "\\W{0,4}(" + TOTAL + "|end|eof|trailer|trl|footer)\\W{0,4}"
                    + "|\\W{0,4}(" + TOTAL
                    + "\\W{1,3}(\\d|rows|records|lines|count|number)|end of |page \\d|©|copyright "
                    + "|(report |file )?(generated|exported|printed|created|extracted)\\b.{0,40}(\\d| by | from )"
                    + "|(sources?|notes?|quelle|źródło|fuente|count|rows|records|row count|record count) ?:"
                    + "|\\d+ (rows?|records?|lines?|items?)\\b).*",
            FLAGS | Pattern.DOTALL);
    private static final Pattern TRAILER =
            Pattern.compile("(?i)t|trl|trailer|footer|end|eof|count|records|rows|totals?");

    private final List<Profile> profiles;
    private final Body body;
    private final Notes notes;

    /** The profiles must have seen every row before the one that is asked about, and no other. */
    Footer(List<Profile> profiles, Body body, Notes notes) {
        this.profiles = profiles;
        this.body = body;
        this.notes = notes;
    }

    /** Whether the last record of a table shows any sign of a footer, so that {@link Detector#footer} is worth its time. */
    public static boolean isLikely(Cells last, int columns) {
        var row = new Row(0, last);
        int label = row.first(Shape.TEXT);
        if (row.isRule()
                || TRAILER.matcher(row.text(0)).matches()
                || TOTAL_FIRST.matcher(row.text(label)).matches()) {
            return true;
        }
        boolean bareSums = label < 0 && row.has(Shape.NUMBER) && !row.has(Shape.MOMENT);
        boolean loneSentence = row.filled() == 1 && row.text(label).contains(" ");
        return row.filled() < columns && (bareSums || loneSentence || saysWhatItIs(row));
    }

    /** Whether a row is full and says nothing that a footer would. If the last row is so, there is no footer to look for. */
    static boolean isPlainlyData(Row row, Body body) {
        int label = row.first(Shape.TEXT);
        return row.filled() >= body.filled()
                && !row.isRule()
                && !TRAILER.matcher(row.text(0)).matches()
                && (label < 0
                        ? row.has(Shape.MOMENT)
                        : !TOTAL_FIRST.matcher(row.text(label)).matches());
    }

    /**
     * Whether the rows, which end the file, are all footer; if so the notes name them.
     *
     * @param previous the position of the record before them
     * @param dataRows the number of data rows before them
     */
    boolean is(List<Row> rows, List<Cells> records, long previous, long dataRows) {
        boolean apart = false;
        boolean totals = false;
        for (int i = 0; i < rows.size(); i++) {
            Row row = rows.get(i);
            apart |= row.position() > (i == 0 ? previous : rows.get(i - 1).position()) + 1;
            boolean sums = dataRows > 0 && isTotals(row, records.get(i), dataRows);
            boolean remark =
                    isRemark(row) || (rows.size() == 1 && isLoneSentence(row)) || ((apart || totals) && isAside(row));
            if (!sums && !remark && !(dataRows > 0 && isTrailer(row, dataRows))) {
                if (rows.size() == 1 && dataRows > 0 && looksLikeTotals(row)) {
                    notes.doubt(doubt(row));
                    notes.footer.add(doubt(row));
                }
                return false;
            }
            totals |= sums;
        }
        for (Row row : rows) {
            String kind = looksLikeTotals(row) || (totals && row.filled() > 1) ? "a row of totals" : "a footer";
            String note = row.shown() + " is " + kind
                    + ", and is not read as data; set format.footerRows to 0 if it is data.";
            notes.warn(note);
            notes.footer.add(note);
        }
        return true;
    }

    private static String doubt(Row row) {
        return row.shown()
                + " looks like a row of totals. Set format.footerRows to 1 to leave it out, or to 0 if it is data.";
    }

    /** A word for "total", then nothing but numbers. */
    private static boolean looksLikeTotals(Row row) {
        return TOTAL_ALONE.matcher(row.text(row.first(Shape.TEXT))).matches()
                && row.has(Shape.NUMBER)
                && row.count(Shape.TEXT) + row.count(Shape.MOMENT) == 1;
    }

    private boolean isTotals(Row row, Cells cells, long dataRows) {
        int label = row.first(Shape.TEXT);
        int sums = 0;
        int others = 0;
        boolean unlikeData = false;
        for (Profile profile : profiles) {
            Shape shape = profile.cell < 0 ? Shape.MISSING : row.shape(profile.cell);
            if (shape == Shape.NUMBER && profile.isNumeric()) {
                boolean sum =
                        isSum(profile, profile.numbers.point, cells) || isSum(profile, profile.numbers.comma, cells);
                sums += sum ? 1 : 0;
                others += sum ? 0 : 1;
            }
            unlikeData |=
                    (shape == Shape.EMPTY && profile.isAlwaysFilled()) || (shape == Shape.TEXT && profile.isTyped());
        }
        if (label < 0) {
            return sums > 0 && others == 0 && unlikeData && dataRows > 2 && !row.has(Shape.MOMENT);
        }
        if (looksLikeTotals(row)) {
            return sums > 0 || unlikeData;
        }
        return sums > 0
                && (dataRows > 1 || unlikeData)
                && TOTAL_FIRST.matcher(row.text(label)).matches();
    }

    private static boolean isSum(Profile profile, Marked marked, Cells cells) {
        BigDecimal value = profile.numbers.value(marked, cells, profile.cell);
        if (value == null || value.signum() == 0) {
            return false;
        }
        double rounding = 0.51 * Math.pow(10, -value.scale()) + Math.abs(value.doubleValue()) * 1e-11;
        return Math.abs(profile.numbers.sum(marked) - value.doubleValue()) <= rounding;
    }

    /** A closing record that gives the number of rows. */
    private boolean isTrailer(Row row, long dataRows) {
        boolean unlikeData =
                row.size() != body.size() || body.labels(row) > 0 || row.text(0).length() > 1;
        return unlikeData
                && TRAILER.matcher(row.text(0)).matches()
                && row.text(1).replaceFirst("^0+", "").equals(Long.toString(dataRows))
                && (row.reach() < body.filled()
                        || body.labels(row) > 0
                        || row.text(0).length() > 5);
    }

    private boolean isRemark(Row row) {
        if (row.isRule()) {
            return body.filled() > 1;
        }
        return row.filled() < body.filled() && saysWhatItIs(row);
    }

    private static boolean saysWhatItIs(Row row) {
        String text = String.join(" ", row.words());
        return row.filled() <= 2 && text.length() < 300 && REMARK.matcher(text).matches() && !looksLikeTotals(row);
    }

    /** A sentence alone in a column of numbers or dates. Where the types are given, it is a bad row. */
    private boolean isLoneSentence(Row row) {
        return body.filled() > 1
                && row.reach() == 1
                && body.labels(row) == 1
                && row.text(0).contains(" ")
                && profiles.stream().noneMatch(Profile::isTypeGiven);
    }

    /** Text that could not be a row of the table, where it stands apart from it. */
    private boolean isAside(Row row) {
        String first = row.words().getFirst();
        boolean sentence = Shapes.of(first) == Shape.TEXT && first.contains(" ") && !body.hasValue(row);
        boolean longSentence = first.chars().filter(c -> c == ' ').count() > 3;
        return sentence && row.filled() < body.filled() && (body.labels(row) > 0 || row.size() == 1 || longSentence);
    }
}
