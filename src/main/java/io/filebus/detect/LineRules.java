package io.filebus.detect;

import io.filebus.detect.Shapes.Shape;
import io.filebus.format.Cells;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Trait;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives a role to each record that is not like the usual row. It must see all records of the table, in order. */
final class LineRules {
    private static final Pattern AMOUNT = Pattern.compile("-?[\\d.,]{1,30}[.,]\\d\\d");

    private final FormatType type;
    private final boolean hasChosenTable;
    private final UsualRow usual;
    private final Body body;
    private final Sums sums;
    private final TotalRules totals;
    private final LineFit fit;
    private final PageTop top;
    private final Cells last = new Cells();
    private LineRole before = LineRole.DATA;

    /** Whether something has ended the rows since the last of them: a blank record, a rule or totals. */
    private boolean apart;

    /** Where the first row has a text and nothing else, as long as no other row lacks a cell; else -1. */
    private int headingCell = -1;

    /** Whether a row has started with {@code #}. */
    private boolean hashed;

    /** Whether the first row has a value, as the heading of a group has not. */
    private boolean startsWithRow;

    /** The columns in which a row has had its only cell, right under a fuller row. */
    private final BitSet loneColumns = new BitSet();

    /** The rows above the last line that gave their number. */
    private long counted;

    /** The first doubt that has words of its own, and its line. */
    private @Nullable Cause cause;

    private record Cause(long line, String sentence) {}

    LineRules(Format format, UsualRow usual) {
        this.type = Objects.requireNonNull(format.type());
        this.hasChosenTable = format.table() != null;
        this.usual = usual;
        this.body = usual.body;
        this.sums = new Sums(usual.size(), usual.counter(), usual.currency);
        this.totals = new TotalRules(usual, sums);
        this.fit = new LineFit(type, usual);
        this.top = new PageTop(body, fit);
        this.hashed = body.hasStart("#");
    }

    TotalRules totals() {
        return totals;
    }

    PageTop top() {
        return top;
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
        if (!afterBlank && hasOneCell(cells) && last.filled() > 0 && !hasOneCell(last)) {
            loneColumns.set(cells.filled() - 1);
        }
        sums.add(cells);
        totals.added(cells, last, afterBlank);
        last.set(cells);
        hashed |= cells.length() > 0 && cells.chars()[0] == '#';
        before = LineRole.DATA;
        apart = false;
    }

    private static boolean hasOneCell(Cells cells) {
        int first = 0;
        while (first < cells.size() && cells.isBlank(first)) {
            first++;
        }
        return first + 1 == cells.filled();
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
        if (line.cells().isFooter() && !role.isLeftOut() && cause(line) == null) {
            role = fit.fits(line) && !totals.showsSign(line)
                    ? LineRole.DOUBT
                    : line.row().has(Shape.NUMBER) ? LineRole.TOTAL : LineRole.REMARK;
        }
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

    private LineRole doubt(ReportLine line, String sentence) {
        cause = cause == null ? new Cause(line.cells().line(), sentence) : cause;
        return LineRole.DOUBT;
    }

    private LineRole wrongCount(ReportLine line, long rows, List<ReportLine> lines) {
        return doubt(
                line,
                " gives the number of rows, but the file has " + rows + ". Lines may be missing, or a text may take"
                        + " several. To read them as they are, set format.footerRows to " + lines.size() + ".");
    }

    /** Whether a line has one text, as only the first under the header had, with full rows between them. */
    boolean isGroupHeading(ReportLine line) {
        return headingCell >= 0 && sums.rows() > 2 && loneText(line.row()) == headingCell;
    }

    private static int loneText(Row row) {
        return row.filled() == 1 ? row.first(Shape.TEXT) : -1;
    }

    boolean startsTable(ReportLine line) {
        return top.startsTable(line, new Row(0, last));
    }

    private LineRole role(ReportLine line, List<ReportLine> lines, boolean closing) {
        Row row = line.row();
        if (usual.size() > 1 && Shapes.isRule(line.text())) {
            return LineRole.RULE;
        }
        if (top.isHeader(line)) {
            return LineRole.HEADER;
        }
        if (!fit.fits(line) && top.hasTitle(line)) {
            return line.text().startsWith("#") ? LineRole.COMMENT : LineRole.TITLE;
        }
        if (isComment(line)) {
            boolean mayBeRow = fit.isSparse(line)
                    || (body.typed() == 0 && line.inPlace() && !fit.isShort(line))
                    || (fit.hasEachField(line) && !top.hasComments());
            return mayBeRow ? LineRole.DOUBT : LineRole.COMMENT;
        }
        long selected = Remarks.rowsSelected(line.text());
        if (selected >= 0) {
            long rows = sums.rows() - counted;
            counted = sums.rows();
            if (closing && (selected < rows || selected > top.recordsAbove(line))) {
                return wrongCount(line, rows, lines);
            }
        }
        if (totals.showsSubtotals(line, closing)) {
            return doubt(
                    line,
                    " has totals, but the rows add up to two or three times as much, so some of them are subtotals."
                            + " Set format.skipPattern to leave those out, or format.allRows to true if they are data.");
        }
        long count = Remarks.count(
                isClosingRecord(line) ? "T" + line.text().substring(row.text(0).length()) : line.text());
        boolean counts = count == sums.rows() ? count > 0 || isNamedTrailer(line) : mayCountOthers(line, count);
        if (closing && counts && isTrailer(line, count)) {
            return LineRole.TRAILER;
        }
        if (closing && isCountOfRows(line)) {
            return LineRole.TRAILER;
        }
        boolean underRemark = closing && (before == LineRole.REMARK || before == LineRole.TRAILER);
        if (underRemark && !line.inPlace() && (Remarks.isSentence(line.text()) || loneText(row) >= 0)) {
            return LineRole.REMARK;
        }
        boolean mayBeRemark = apart || !fit.isSparse(line) || Remarks.isSureRemark(line.text());
        boolean brief = fit.isShort(line) || !line.padded() || (usual.size() > 1 && row.size() == 1);
        boolean asLast = fit.hasEachField(line) && !apart && line.wording().equals(Remarks.wording(last.text(0)));
        if (brief && mayBeRemark && !asLast && Remarks.isRemark(line.text())) {
            boolean outside = apart || !line.inPlace() || body.labels(row) > 0;
            if (outside || Remarks.isSureRemark(line.text()) || (closing && isClosingRemark(line))) {
                return LineRole.REMARK;
            }
            if (closing) {
                return LineRole.DOUBT;
            }
        }
        if (closing && count >= 0 && isNamedTrailer(line)) {
            return line.inPlace() ? LineRole.DOUBT : wrongCount(line, sums.rows(), lines);
        }
        if (startsTable(line)) {
            return LineRole.DOUBT;
        }
        LineRole role = sums.hasNumber(line.cells()) ? totals.of(line, last, before, closing) : LineRole.DATA;
        return role != LineRole.DATA || fit.fits(line) || (fit.hasValue(line) && line.inPlace())
                ? role
                : text(line, lines, closing);
    }

    private boolean isComment(ReportLine line) {
        String text = line.text();
        Row row = line.row();
        if (!text.startsWith("#") || fit.fits(line) || (usual.size() == 1 && body.typed() == 0)) {
            return false;
        }
        boolean named = fit.isSparse(line) || (fit.hasEachField(line) && !top.hasComments());
        if (named && (Remarks.isNumbered(text) || (hashed && (fit.isSparse(line) || !Remarks.startsComment(text))))) {
            return false;
        }
        boolean known = top.hasComments() && text.chars().noneMatch(Character::isDigit);
        boolean worded = Remarks.startsComment(text) || (row.filled() == 1 && (known || text.contains(" ")));
        return worded && (!line.inPlace() || !fit.hasValue(line) || body.labels(row) > 0);
    }

    /** Words in any language with the number of rows, set off as no row is: "(12 filas)", "Anzahl: 12". */
    private boolean isCountOfRows(ReportLine line) {
        String text = line.text();
        boolean setOff = (text.startsWith("(") && text.endsWith(")")) || (usual.size() > 1 && text.contains(":"));
        boolean lone = type.has(Trait.WIDTHS) ? !line.padded() : loneText(line.row()) >= 0;
        return lone && (setOff || (apart && !line.inPlace())) && Remarks.onlyNumber(text) == sums.rows();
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
        if (!fit.isShort(line)) {
            boolean words = body.labels(row) > 1 && new HashSet<>(row.words()).size() == row.filled();
            boolean codes = IntStream.range(0, row.size())
                    .anyMatch(cell -> body.shape(cell).isValue() && Remarks.isCode(row.text(cell)));
            return words && !codes && !row.has(Shape.MISSING) && line.inPlace() ? LineRole.TEXT : LineRole.DATA;
        }
        TotalLabel label = TotalLabel.of(line.text());
        if (label != null && label.isAlone() && label.kind() == TotalLabel.Kind.TOTAL && body.typed() > 0) {
            return line.cells().uncalculated() > 0 || misplaced || apart ? LineRole.TOTAL : LineRole.DOUBT;
        }
        if (top.isPageTitle(line, lines, apart)) {
            return !hasChosenTable && top.isOtherTitle(line, lines)
                    ? doubt(
                            line,
                            " is the title of another table with the same columns. "
                                    + (type.has(Trait.WIDTHS)
                                            ? "Set format.skipPattern to such titles to read them all, or"
                                                    + " format.headerRow and format.footerRows to read one."
                                            : "Set format.table to the title of the one to read, or to \"1\" to read"
                                                    + " them all."))
                    : LineRole.TITLE;
        }
        if (closing
                && apart
                && !fit.hasValue(line)
                && (!fit.isSparse(line) || before != LineRole.DATA)
                && isClosingText(line, lines)) {
            return LineRole.REMARK;
        }
        boolean words = line.text().contains(" ");
        boolean sentence = Remarks.isSentence(line.text())
                && !fit.isSparse(line)
                && !body.isWordy(row.first(Shape.TEXT))
                && !(row.filled() > 1 && line.inPlace() && line.padded() && startsWithId(row));
        int lone = loneText(row);
        boolean heading = lone >= 0
                && body.filled() > 1
                && ((lone == 0 && body.shape(0) == Shape.EMPTY)
                        || (Remarks.isCaption(line.text()) && !body.isWordy(lone)));
        boolean asEarlierRow = fit.hasEachField(line)
                && before == LineRole.DATA
                && !closing
                && IntStream.range(0, row.size())
                        .allMatch(cell -> row.text(cell).isEmpty() || loneColumns.get(cell));
        boolean setOff =
                apart && !asEarlierRow && (closing || before != LineRole.DATA || !startsWithRow || !fit.isSparse(line));
        if (!apart && isWrapped(line)) {
            return doubt(
                    line,
                    " may go on with the text of the row above. Ask the sender for wider columns, or set"
                            + " format.allRows to true if it is a row.");
        }
        boolean unlikeRow = setOff || (misplaced && (words || usual.size() > 1)) || sentence || heading;
        if (!unlikeRow && !closing && lines.size() == 1 && line.inPlace() && isGroupHeading(line)) {
            return LineRole.DOUBT;
        }
        return unlikeRow && line.inPlace() && row.has(Shape.TEXT) && usual.size() > 1 ? LineRole.TEXT : LineRole.DATA;
    }

    /** Whether its first cell has digits, and is spelled as that of the row before. */
    private boolean startsWithId(Row row) {
        String mask = Shapes.mask(row.text(0));
        return mask.contains("9") && mask.equals(Shapes.mask(last.text(0).strip()));
    }

    /** Whether it has only text, under text of the row before, in fixed widths where rows start with a number or a date. */
    private boolean isWrapped(ReportLine line) {
        int cell = line.row().first(Shape.TEXT);
        return type.has(Trait.WIDTHS)
                && line.inPlace()
                && body.shape(0).isValue()
                && cell > 0
                && !line.row().hasValue()
                && body.labels(line.row()) == 0
                && before == LineRole.DATA
                && !last.isBlank(cell);
    }

    /** Text under the table, of which a line is a sentence or a remark. A name alone may be a short row. */
    private boolean isClosingText(ReportLine line, List<ReportLine> lines) {
        return before == LineRole.REMARK
                || (line.text().contains(" ") && (before == LineRole.TOTAL || body.labels(line.row()) > 0))
                || (lines.stream().allMatch(other -> fit.isShort(other) || Shapes.isRule(other.text()))
                        && lines.stream()
                                .anyMatch(other -> Remarks.isSentence(other.text()) || Remarks.isRemark(other.text())));
    }

    /** A count may include the header and the trailer. An amount beside it that is no sum shows that rows are missing. */
    private boolean mayCountOthers(ReportLine line, long count) {
        var amounts = new Cells();
        amounts.begin(line.cells().line());
        line.row().words().stream()
                .filter(AMOUNT.asMatchPredicate())
                .forEach(word -> amounts.add(Cells.Kind.TEXT, word));
        return count > sums.rows()
                && count <= sums.rows() + 2
                && (amounts.size() == 0 || sums.best(amounts, false).sums() > 0);
    }

    /** A line that says "Total" counts only the rows. */
    private boolean isTrailer(ReportLine line, long count) {
        String word = line.row().text(0);
        if (word.equals("Trailer") && fit.hasEachField(line) && fit.hasValue(line)) {
            // It is also a vehicle.
            return false;
        }
        return count == sums.rows()
                ? !fit.fits(line) || isNamedTrailer(line)
                : !fit.fits(line) && TotalLabel.of(word) == null;
    }

    private boolean isNamedTrailer(ReportLine line) {
        String word = line.row().text(0);
        return (Remarks.isRemark(word) && !fit.isRowNamedEnd(line)) || isClosingRecord(line);
    }

    private boolean isClosingRecord(ReportLine line) {
        return usual.hasOpeningRecord && Remarks.isClosingRecord(line.row().text(0));
    }
}
