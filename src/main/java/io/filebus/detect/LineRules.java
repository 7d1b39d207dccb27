package io.filebus.detect;

import io.filebus.detect.Shapes.Shape;
import io.filebus.format.Cells;
import io.filebus.layout.FormatType;
import io.filebus.layout.Trait;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives a role to each record that is not like the usual row. It must see all records of the table, in order. */
final class LineRules {
    private static final int MOST_TITLES = 100;
    private static final int LEAST_LETTERS = 4;

    private final FormatType type;
    private final UsualRow usual;
    private final Body body;
    private final Sums sums;
    private final TotalRules totals;
    private final Cells last = new Cells();

    /** What stands above the data, which a report prints again on each page. */
    private final List<ReportLine> top = new ArrayList<>();

    private @Nullable ReportLine header;
    private LineRole before = LineRole.DATA;

    /** Whether something has ended the rows since the last of them: a blank record, a rule or totals. */
    private boolean apart;

    /** Where the first row has a text and nothing else, as long as no other row lacks a cell; else -1. */
    private int headingCell = -1;

    /** Whether a row has started with {@code #}. */
    private boolean hashed;

    /** Whether the first row has a value, as the heading of a group has not. */
    private boolean startsWithRow;

    /** The rows above the last line that gave their number. */
    private long counted;

    /** The first doubt that has words of its own, and its line. */
    private @Nullable Cause cause;

    private record Cause(long line, String sentence) {}

    LineRules(FormatType type, UsualRow usual) {
        this.type = type;
        this.usual = usual;
        this.body = usual.body;
        this.sums = new Sums(usual.size(), usual.counter());
        this.totals = new TotalRules(usual, sums);
        this.hashed = body.hasStart("#");
    }

    TotalRules totals() {
        return totals;
    }

    boolean hasHeader() {
        return header != null;
    }

    void header(ReportLine line) {
        header = line;
    }

    /** Takes a line above the first row that is not the header. */
    void above(ReportLine line) {
        boolean worded = line.wording().chars().filter(Character::isLetter).count() >= LEAST_LETTERS;
        if (top.size() < MOST_TITLES && (!hasValue(line) || (worded && !fits(line)))) {
            top.add(line);
        }
    }

    /** The last row. */
    ReportLine last() {
        return ReportLine.of(0, last, null, true, false);
    }

    boolean hasRows() {
        return sums.rows() > 0;
    }

    /** Takes a usual row. */
    void data(Cells cells, boolean afterBlank) {
        if (afterBlank) {
            sums.mark();
        }
        if (sums.rows() == 0) {
            startsWithRow = body.hasValue(new Row(0, cells));
            headingCell = usual.size() > 2 && cells.filled() > 0 ? loneText(new Row(0, cells)) : -1;
        } else if (headingCell >= 0 && new Row(0, cells).filled() < body.filled()) {
            headingCell = -1;
        }
        sums.add(cells);
        totals.added(cells, last, afterBlank);
        last.set(cells);
        hashed |= cells.length() > 0 && cells.chars()[0] == '#';
        before = LineRole.DATA;
        apart = false;
    }

    /**
     * The role of the first of the lines, which stand together between usual rows.
     *
     * @param closing whether they end the table
     */
    LineRole next(List<ReportLine> lines, boolean closing) {
        ReportLine line = lines.getFirst();
        apart |= line.apart();
        LineRole role = role(line, lines, closing);
        if (role == LineRole.DATA) {
            data(line.cells(), line.apart());
        } else {
            sums.mark();
            apart |= role != LineRole.TEXT;
            before = before == LineRole.TOTAL && role == LineRole.RULE ? before : role;
        }
        return role;
    }

    /** Why a line is in doubt and what settles it, where the usual words would not do; else null. */
    @Nullable
    String cause(ReportLine line) {
        return cause != null && cause.line() == line.cells().line() ? line.shown() + cause.sentence() : null;
    }

    /** Whether a line of totals shows subtotals among the rows. It is then in doubt. */
    boolean showsSubtotals(ReportLine line) {
        boolean shows = totals.showsSubtotals(line);
        if (shows) {
            doubt(line, " has totals, but the rows add up to two or three times as much, so some of them are subtotals."
                    + " Set format.skipPattern to leave those out, or format.allRows to true if they are data.");
        }
        return shows;
    }

    private LineRole doubt(ReportLine line, String sentence) {
        cause = cause == null ? new Cause(line.cells().line(), sentence) : cause;
        return LineRole.DOUBT;
    }

    /** Whether a line has one text, as only the first under the header had, with full rows between them. */
    boolean isGroupHeading(ReportLine line) {
        return headingCell >= 0 && sums.rows() > 2 && loneText(line.row()) == headingCell;
    }

    private static int loneText(Row row) {
        return row.filled() == 1 ? row.first(Shape.TEXT) : -1;
    }

    /** Whether a line has headings of its own, where the table has values or its own headings. */
    boolean startsTable(ReportLine line) {
        Row row = line.row();
        if (hasValue(line)
                || row.filled() < 2
                || new HashSet<>(row.words()).size() < row.filled()
                || row.has(Shape.MISSING)) {
            return false;
        }
        Row names = header == null ? null : header.row();
        long shared = names == null
                ? 0
                : IntStream.range(0, row.size())
                        .filter(cell ->
                                !row.text(cell).isEmpty() && row.text(cell).equals(names.text(cell)))
                        .count();
        int labels = body.labels(row);
        return labels > 0
                ? shared > 0 || (line.apart() && body.isWide(row) && row.filled() >= body.filled())
                : shared * 2 > row.filled();
    }

    private LineRole role(ReportLine line, List<ReportLine> lines, boolean closing) {
        Row row = line.row();
        if (usual.size() > 1 && Shapes.isRule(line.text())) {
            return LineRole.RULE;
        }
        if (isHeader(line)) {
            return LineRole.HEADER;
        }
        if (!fits(line) && top.stream().anyMatch(title -> isAgain(line, title))) {
            return line.text().startsWith("#") ? LineRole.COMMENT : LineRole.TITLE;
        }
        if (isComment(line)) {
            boolean mayBeRow = isSparse(line)
                    || (body.typed() == 0 && line.inPlace() && !isShort(line))
                    || (hasEachField(line) && !hasCommentsAbove());
            return mayBeRow ? LineRole.DOUBT : LineRole.COMMENT;
        }
        long selected = Remarks.rowsSelected(line.text());
        if (selected >= 0) {
            long rows = sums.rows() - counted;
            counted = sums.rows();
            if (closing && (selected < rows || selected >= row.position() - (header == null ? 0 : header.row().position()))) {
                return doubt(line, " gives the number of rows, but the file has " + rows + ". Lines may be missing, or"
                        + " a text may take several. To read them as they are, set format.footerRows to " + lines.size() + ".");
            }
        }
        if (showsSubtotals(line)) {
            return LineRole.DOUBT;
        }
        long count = Remarks.count(line.text());
        if (closing && count >= sums.rows() && count <= sums.rows() + 2 && count > 0 && isTrailer(line, count)) {
            return LineRole.TRAILER;
        }
        if (closing && isCountOfRows(line)) {
            return LineRole.TRAILER;
        }
        boolean underRemark = closing && (before == LineRole.REMARK || before == LineRole.TRAILER);
        if (underRemark && !line.inPlace() && (Remarks.isSentence(line.text()) || loneText(row) >= 0)) {
            return LineRole.REMARK;
        }
        boolean mayBeRemark = apart || !isSparse(line) || Remarks.isSureRemark(line.text());
        boolean brief = isShort(line) || !line.padded() || (usual.size() > 1 && row.size() == 1);
        boolean asLast = hasEachField(line) && !apart && line.wording().equals(Remarks.wording(last.text(0)));
        if (brief && mayBeRemark && !asLast && Remarks.isRemark(line.text())) {
            boolean outside = apart || !line.inPlace() || body.labels(row) > 0;
            if (outside || Remarks.isSureRemark(line.text()) || (closing && isClosingRemark(line))) {
                return LineRole.REMARK;
            }
            if (closing) {
                return LineRole.DOUBT;
            }
        }
        if (closing && count >= 0 && Remarks.isRemark(row.text(0)) && line.inPlace() && !isRowNamedEnd(line)) {
            return LineRole.DOUBT;
        }
        if (startsTable(line)) {
            return LineRole.DOUBT;
        }
        LineRole role = sums.hasNumber(line.cells()) ? totals.of(line, last, before, closing) : LineRole.DATA;
        return role != LineRole.DATA || fits(line) || (hasValue(line) && line.inPlace())
                ? role
                : text(line, lines, closing);
    }

    private boolean isComment(ReportLine line) {
        String text = line.text();
        Row row = line.row();
        if (!text.startsWith("#") || fits(line) || (usual.size() == 1 && body.typed() == 0)) {
            return false;
        }
        boolean named = isSparse(line) || (hasEachField(line) && !hasCommentsAbove());
        if (named && (Remarks.isNumbered(text) || (hashed && (isSparse(line) || !Remarks.startsComment(text))))) {
            return false;
        }
        boolean known = hasCommentsAbove() && text.chars().noneMatch(Character::isDigit);
        boolean worded = Remarks.startsComment(text) || (row.filled() == 1 && (known || text.contains(" ")));
        return worded && (!line.inPlace() || !hasValue(line) || body.labels(row) > 0);
    }

    private boolean hasCommentsAbove() {
        return top.stream().anyMatch(title -> title.text().startsWith("#"));
    }

    /** Whether it has the delimiters of a row, and words only where rows have them. */
    private boolean hasEachField(ReportLine line) {
        return type.has(Trait.DELIMITERS) && usual.size() > 1 && line.inPlace() && body.labels(line.row()) == 0;
    }

    /** Whether it has each cell that says which row it is, in its own column, and lacks only others. */
    private boolean isSparse(ReportLine line) {
        Row row = line.row();
        return line.inPlace()
                && line.padded()
                && row.filled() > 1
                && body.labels(row) == 0
                && usual.missingKeys(line.cells()) == 0
                && !row.words().getFirst().endsWith(":");
    }

    /** Words in any language with the number of rows, set off as no row is: "(12 filas)", "Anzahl: 12". */
    private boolean isCountOfRows(ReportLine line) {
        String text = line.text();
        boolean setOff = (text.startsWith("(") && text.endsWith(")")) || (usual.size() > 1 && text.contains(":"));
        boolean lone = type.has(Trait.WIDTHS) ? !line.padded() : loneText(line.row()) >= 0;
        return lone && (setOff || (apart && !line.inPlace())) && Remarks.onlyNumber(text) == sums.rows();
    }

    /** As the last step of a log is. A trailer has less to say. */
    private boolean isRowNamedEnd(ReportLine line) {
        return fits(line) && line.row().filled() > 2 && line.row().text(0).equalsIgnoreCase("end");
    }

    /** Such as "Source: a survey", "END", or the number of rows. */
    private boolean isClosingRemark(ReportLine line) {
        String text = line.text();
        return text.contains(":") || text.equals("END") || text.startsWith(sums.rows() + " ");
    }

    /** A line without values is a short or odd row, unless its place and its words show otherwise. */
    private LineRole text(ReportLine line, List<ReportLine> lines, boolean closing) {
        Row row = line.row();
        boolean misplaced = body.labels(row) > 0;
        if (!isShort(line)) {
            boolean words = body.labels(row) > 1 && new HashSet<>(row.words()).size() == row.filled();
            boolean codes = IntStream.range(0, row.size())
                    .anyMatch(cell -> body.shape(cell).isValue() && Remarks.isCode(row.text(cell)));
            return words && !codes && !row.has(Shape.MISSING) && line.inPlace() ? LineRole.TEXT : LineRole.DATA;
        }
        TotalLabel label = TotalLabel.of(line.text());
        if (label != null && label.isAlone() && label.kind() == TotalLabel.Kind.TOTAL && body.typed() > 0) {
            return line.cells().uncalculated() > 0 || misplaced || apart ? LineRole.TOTAL : LineRole.DOUBT;
        }
        if (isPageTitle(line, lines)) {
            return LineRole.TITLE;
        }
        if (closing
                && apart
                && !hasValue(line)
                && (!isSparse(line) || before != LineRole.DATA)
                && isClosingText(line, lines)) {
            return LineRole.REMARK;
        }
        boolean words = line.text().contains(" ");
        boolean sentence = Remarks.isSentence(line.text()) && !isSparse(line) && !body.isWordy(row.first(Shape.TEXT));
        int lone = loneText(row);
        boolean heading = lone >= 0
                && body.filled() > 1
                && ((lone == 0 && body.shape(0) == Shape.EMPTY)
                        || (Remarks.isCaption(line.text()) && !body.isWordy(lone)));
        boolean setOff = apart && (closing || before != LineRole.DATA || !startsWithRow || !isSparse(line));
        if (!apart && isWrapped(line)) {
            return doubt(line, " may go on with the text of the row above. Ask the sender for wider columns, or set"
                    + " format.allRows to true if it is a row.");
        }
        boolean unlikeRow = setOff || (misplaced && (words || usual.size() > 1)) || sentence || heading;
        if (!unlikeRow && !closing && lines.size() == 1 && line.inPlace() && isGroupHeading(line)) {
            return LineRole.DOUBT;
        }
        return unlikeRow && line.inPlace() && row.has(Shape.TEXT) && usual.size() > 1 ? LineRole.TEXT : LineRole.DATA;
    }

    /** Whether it has only text, under text of the row before, in fixed widths where rows start with a number or a date. */
    private boolean isWrapped(ReportLine line) {
        int cell = line.row().first(Shape.TEXT);
        return type.has(Trait.WIDTHS) && line.inPlace() && body.shape(0).isValue() && cell > 0 && !line.row().hasValue()
                && body.labels(line.row()) == 0 && before == LineRole.DATA && !last.isBlank(cell);
    }

    /** It stands above the header of a page, as a title stands above the first. */
    private boolean isPageTitle(ReportLine line, List<ReportLine> lines) {
        int distance = IntStream.range(0, lines.size())
                .filter(at -> isHeader(lines.get(at)))
                .findFirst()
                .orElse(Integer.MAX_VALUE);
        return distance <= top.size()
                && (apart || top.stream().anyMatch(title -> firstWord(title).equals(firstWord(line))));
    }

    /** Text under the table, of which a line is a sentence or a remark. A name alone may be a short row. */
    private boolean isClosingText(ReportLine line, List<ReportLine> lines) {
        return before == LineRole.REMARK
                || (line.text().contains(" ") && (before == LineRole.TOTAL || body.labels(line.row()) > 0))
                || (lines.stream().allMatch(other -> isShort(other) || Shapes.isRule(other.text()))
                        && lines.stream()
                                .anyMatch(other -> Remarks.isSentence(other.text()) || Remarks.isRemark(other.text())));
    }

    /** The count may include the header and the trailer, unless the line says "Total". */
    private boolean isTrailer(ReportLine line, long count) {
        String word = line.row().text(0);
        if (word.equals("Trailer") && hasEachField(line) && hasValue(line)) {
            // It is also a vehicle.
            return false;
        }
        return count == sums.rows()
                ? !fits(line) || (Remarks.isRemark(word) && !isRowNamedEnd(line))
                : !fits(line) && TotalLabel.of(word) == null;
    }

    private boolean isHeader(ReportLine line) {
        return header != null && header.row().filled() > 1 && header.text().equalsIgnoreCase(line.text());
    }

    private boolean isAgain(ReportLine line, ReportLine title) {
        return line.text().equals(title.text())
                || (line.wording().length() >= LEAST_LETTERS && line.wording().equals(title.wording()));
    }

    /** Whether it has all that a row has. In a table of words, a comment does too. */
    private boolean fits(ReportLine line) {
        Row row = line.row();
        return line.inPlace() && row.filled() >= body.filled() && body.labels(row) == 0 && body.hasValue(row);
    }

    private boolean hasValue(ReportLine line) {
        Row row = line.row();
        return line.inPlace() ? body.hasValue(row) : row.hasValue();
    }

    /** Whether it has at most two texts, and fewer than a row has. Fixed widths cut one text into any number. */
    private boolean isShort(ReportLine line) {
        Row row = line.row();
        if (type.has(Trait.WIDTHS) && (!line.inPlace() || (!hasValue(line) && body.labels(row) > 0))) {
            return true;
        }
        return row.filled() <= 2 && (row.filled() < body.filled() || (usual.size() == 1 && body.labels(row) > 0));
    }

    private static String firstWord(ReportLine line) {
        return line.text().split(" ", 2)[0];
    }
}
