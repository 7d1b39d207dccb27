package io.filebus.detect;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Pattern;
import io.filebus.bus.RefusedException;
import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import io.filebus.format.fixed.FixedRecords;
import io.filebus.layout.Format;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A pass over a table with a reader of its own, which gives each record its role. It goes only as far as it is asked to. */
final class ReportPass implements Closeable {
    /** The most lines between two usual rows that are looked at together, and the most characters in them. */
    private static final int MOST_LINES = 100;

    private static final int MOST_CHARACTERS = 1 << 20;

    private record Held(
            long position, Cells cells, @Nullable String whole, boolean apart) {}

    private final RecordReader reader;
    private final Format format;
    private final UsualRow usual;
    private final LineRules rules;
    private final LeftOutLines leftOut;
    private final @Nullable Cells header;
    private final @Nullable Pattern skipped;

    /** The records that a stated footer may yet turn out to have. */
    private final Deque<Held> tail = new ArrayDeque<>();

    private final List<ReportLine> lines = new ArrayList<>();
    private final Cells cells = new Cells();
    private long position;
    private long judged;

    /** The last line that was held against the usual row. */
    private long taken;

    private long characters;
    private boolean afterBlank;
    private boolean ended;

    /** A line in doubt above the first row. It is no row either way, so the answer can wait for the end. */
    private @Nullable ReportLine opening;

    private long firstPosition;

    ReportPass(RecordReader reader, Format format, UsualRow usual, @Nullable Cells header, LeftOutLines leftOut) {
        this.reader = reader;
        this.format = format;
        this.usual = usual;
        this.header = header;
        this.leftOut = leftOut;
        this.rules = new LineRules(format, usual);
        this.skipped = format.skipPattern() == null ? null : Pattern.compile(format.skipPattern());
    }

    /** Reads on until the record that starts on the line has its role. */
    void reach(long line) throws IOException {
        while (!ended && judged < line) {
            step();
        }
    }

    /** Reads to the end if that may still show that a row was none. */
    void finish() throws IOException {
        if ((opening != null || rules.totals().isWatching()) && !Boolean.TRUE.equals(format.allRows())) {
            reach(Long.MAX_VALUE);
        }
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    private void step() throws IOException {
        if (!read()) {
            ended = true;
            judge(true);
            doubtLeading();
            judgeEdges();
            return;
        }
        cells.shorten();
        int headerRow = format.hasHeader() ? requireNonNullElse(format.headerRow(), 1) : 0;
        if (cells.filled() == 0) {
            afterBlank = true;
            return;
        }
        var record = new Held(position, cells, reader instanceof FixedRecords fixed ? fixed.line() : null, afterBlank);
        afterBlank = false;
        if (position == headerRow
                || (position > headerRow && headerRow > 0 && !rules.top().hasHeader())) {
            rules.top().header(line(record));
        } else if (position <= headerRow + format.rowsUnderHeaderRow()) {
            rules.top().above(line(record));
        } else if (requireNonNullElse(format.footerRows(), 0) == 0) {
            take(record);
        } else {
            hold(record);
        }
    }

    /** A fault in the file ends the pass: reading reports it in its place. */
    private boolean read() throws IOException {
        try {
            position++;
            return reader.next(cells);
        } catch (RefusedException e) {
            return false;
        }
    }

    /** The header does not count as a row of a stated footer. */
    private void hold(Held record) {
        tail.add(new Held(record.position(), cells.copy(), record.whole(), record.apart()));
        int footer = requireNonNullElse(format.footerRows(), 0);
        while (tail.size() > footer
                && (!isHeader(cells) || isHeader(tail.element().cells()))) {
            take(tail.remove());
        }
    }

    private boolean isHeader(Cells record) {
        return header != null && record.isLike(header);
    }

    private void take(Held record) {
        taken = record.cells().line();
        firstPosition = firstPosition == 0 ? record.position() : firstPosition;
        if (skipped != null && skipped.matcher(line(record).text()).find()) {
            judge(false);
            leftOut.add(line(record), LineRole.MATCHED, false);
            judged = record.cells().line();
            return;
        }
        boolean statedFirst = Objects.equals(format.skipRows(), 0) && !rules.hasRows();
        if (statedFirst || usual.isLike(record.cells())) {
            judge(false);
            rules.data(record.cells(), record.apart());
            judged = record.cells().line();
            return;
        }
        if (lines.size() == MOST_LINES || characters > MOST_CHARACTERS) {
            judge(false);
        }
        lines.add(line(record));
        characters += record.cells().length();
    }

    private ReportLine line(Held record) {
        return ReportLine.of(
                record.position(), record.cells(), record.whole(), !usual.isMisshapen(record.cells()), record.apart());
    }

    /** A footer that is stated to have no rows settles the end. With {@code allRows}, only a proved footer is left out. */
    private void judge(boolean atEnd) {
        if (lines.isEmpty()) {
            return;
        }
        boolean closing = atEnd && format.footerRows() == null;
        boolean allRows = Boolean.TRUE.equals(format.allRows());
        boolean settled = !closing && (allRows || (atEnd && Objects.equals(format.footerRows(), 0)));
        List<LineRole> roles = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            doubtLeading();
            LineRole role = rules.next(lines.subList(i, lines.size()), closing);
            if (role == LineRole.DATA) {
                usual.admit(lines.get(i).cells(), taken);
            }
            roles.add(settled || (allRows && !role.isFooter()) ? LineRole.DATA : role);
        }
        int footer = closing ? roles.lastIndexOf(LineRole.DATA) + 1 : lines.size();
        for (int i = 0; i < lines.size(); i++) {
            ReportLine line = lines.get(i);
            LineRole role = roles.get(i);
            judged = line.cells().line();
            if (isHeader(line.cells())) {
                leftOut.omit(line);
            } else if (role == LineRole.DOUBT && !closing && line.row().position() == firstPosition) {
                leftOut.omit(line);
                opening = line;
            } else if (role == LineRole.DOUBT) {
                leftOut.doubt(line, doubt(line, i < footer ? 0 : lines.size() - i));
            } else if (role != LineRole.DATA && (i >= footer || !allRows)) {
                leftOut.add(line, role, i >= footer);
            }
        }
        lines.clear();
        characters = 0;
    }

    private void doubtLeading() {
        ReportLine line = rules.totals().leading();
        if (line != null && !Boolean.TRUE.equals(format.allRows())) {
            leftOut.doubt(line, doubt(line, 0));
        }
    }

    /** What only all rows together show of the first and the last. */
    private void judgeEdges() {
        ReportLine first = opening;
        if (first != null) {
            LineRole role = rules.totals().ofOpening(first);
            if (role == LineRole.DOUBT) {
                leftOut.doubt(first, doubt(first, 0));
            } else {
                leftOut.add(first, role, false);
            }
        }
        ReportLine last = rules.last();
        ReportLine sum =
                Boolean.TRUE.equals(format.allRows()) ? null : rules.totals().sumOfOthers(last);
        if (sum != null && sum.cells().line() != last.cells().line()) {
            leftOut.doubt(sum, doubt(sum, 0));
        } else if (sum != null && format.footerRows() == null) {
            leftOut.doubt(sum, doubt(sum, leftOut.footer().size() + 1));
        }
    }

    private String doubt(ReportLine line, int footerRows) {
        String cause = rules.cause(line);
        if (cause != null) {
            return cause;
        }
        if (rules.totals().headsGroup(line)) {
            return line.shown() + " has the sums of the rows under it, so it may be the heading of a group. Set"
                    + " format.skipPattern to leave such lines out, or format.allRows to true if they are data.";
        }
        if (footerRows == 0 && line.row().position() == firstPosition) {
            long above = format.hasHeader()
                    ? requireNonNullElse(format.headerRow(), 1) + requireNonNullElse(format.headerRows(), 1) - 1L
                    : 0;
            return line.shown() + " may be a row, or totals or a remark. Set format.skipRows to "
                    + (firstPosition - above) + " to leave it out, or to 0 if it is data.";
        }
        if (rules.isGroupHeading(line)) {
            return line.shown() + " may be a row with empty cells, or the heading of a group, like the first line under"
                    + " the header. Set format.skipPattern to leave such lines out, or format.allRows to true if they"
                    + " are data.";
        }
        if (rules.startsTable(line)) {
            return line.shown() + " starts another table. " + Tables.advice(format, line.row())
                    + " If it is a row, set format.allRows to true.";
        }
        return line.shown() + " may be a row, or totals or a remark. "
                + (footerRows > 0
                        ? "Set format.footerRows to " + footerRows + " to leave it out, or to 0 if it is data."
                        : "Set format.skipPattern to leave such lines out, or format.allRows to true if they are data.");
    }
}
