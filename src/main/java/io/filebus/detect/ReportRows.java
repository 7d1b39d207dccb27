package io.filebus.detect;

import static java.util.Objects.requireNonNull;

import io.filebus.format.Cells;
import io.filebus.format.Source;
import io.filebus.format.csv.Dialect;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Trait;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells the rows of a table from the other lines under its header: rules, page titles, comments, totals and remarks.
 *
 * <p>A record that is like the {@link UsualRow usual row} is one. Only for another is the source read a second time, up
 * to that record, so a plain table is read once. The answers depend on the file and the format, not on column types or
 * on the order of the questions. Threads may share one.
 */
public final class ReportRows implements Closeable {
    /** The reason of a bad row that is other text. */
    private static final String TEXT = "expected a row of the table, found other text; if such lines are titles or"
            + " remarks, set format.skipPattern, or if they are rows, format.allRows";

    /** Enough records to show the usual row also among many other lines. */
    private static final int FIRST_ROWS = 20;

    private static final int MOST_FIRST_RECORDS = 200;

    private final Source source;
    private final Format format;
    private final List<Column> cut;
    private final @Nullable Cells header;
    private final UsualRow usual;
    private final boolean asksAlways;
    private final boolean quotesAreMeant;
    private final LeftOutLines leftOut = new LeftOutLines();
    private @Nullable ReportPass pass;

    /**
     * @param format with the place of the header
     * @param cut the columns of a fixed-width file
     * @param titles the first records above the header
     * @param first the records after the header that are not blank, as many as {@link #wantsMore} asks for
     */
    public ReportRows(
            Source source,
            Format format,
            List<Column> cut,
            List<Cells> titles,
            @Nullable Cells header,
            List<Cells> first) {
        this.source = source;
        this.format = format;
        this.cut = cut;
        this.header = header == null ? null : header.copy();
        this.usual = new UsualRow(requireNonNull(format.type()), titles, header, first.subList(0, wanted(first)));
        this.quotesAreMeant = StrayQuotes.areMeant(first);
        this.asksAlways = format.skipPattern() != null;
    }

    /** Whether the first records are too few to show what the rows are like. */
    public static boolean wantsMore(List<Cells> first) {
        return first.size() < FIRST_ROWS
                || (first.size() < MOST_FIRST_RECORDS
                        && first.stream().filter(ReportRows::mayBeRow).count() < FIRST_ROWS);
    }

    private static int wanted(List<Cells> first) {
        int count = 0;
        for (int rows = 0; count < Math.min(first.size(), MOST_FIRST_RECORDS) && rows < FIRST_ROWS; count++) {
            rows += mayBeRow(first.get(count)) ? 1 : 0;
        }
        return count;
    }

    private static boolean mayBeRow(Cells cells) {
        return cells.length() == 0 || cells.chars()[0] != '#';
    }

    /** Whether a record that is not blank is a row. One that cannot be a good one gets a {@link Cells#fault() fault}. */
    public boolean isRow(Cells cells) throws IOException {
        return isRow(cells, cells);
    }

    /** The same for a line that is one cell, given its {@code pieces} in the columns too. */
    public boolean isRow(Cells line, Cells pieces) throws IOException {
        return (!asksAlways && usual.isLike(pieces)) || isRowByItsLine(line);
    }

    private synchronized boolean isRowByItsLine(Cells cells) throws IOException {
        pass().reach(cells.line());
        if (leftOut.isText(cells.line()) && cells.fault() == null) {
            cells.fault(TEXT);
        }
        return !leftOut.isLeftOut(cells.line());
    }

    private ReportPass pass() throws IOException {
        if (pass == null) {
            pass = new ReportPass(Readers.open(source, format, cut), format, usual, header, leftOut);
        }
        return pass;
    }

    /** To be called for each record that the next does not follow on the line after it. */
    public synchronized void mayHaveLines(Cells record) {
        if (format.has(Trait.DELIMITERS) && !Boolean.TRUE.equals(format.allRows())) {
            String doubt = StrayQuotes.doubt(record, Dialect.of(format), usual.body, quotesAreMeant);
            if (doubt != null) {
                leftOut.doubt(doubt);
            }
        }
    }

    /** To be called after the last record, with that record, which may be large enough to be the sum of the others. */
    public synchronized void finish(Cells last) throws IOException {
        if (format.footerRows() == null && usual.mayBeSums(last)) {
            pass().reach(Long.MAX_VALUE);
        }
        finish();
    }

    synchronized void finish() throws IOException {
        if (pass != null) {
            pass.finish();
        }
    }

    /** Why the file must be refused, with the line and the setting; null if nothing is in doubt so far. */
    public synchronized @Nullable String doubt() {
        return leftOut.doubt();
    }

    /** The cells of the lines that are left out after the last row. */
    public synchronized List<List<String>> footer() {
        return leftOut.footer();
    }

    /** Sentences that account for each line that was left out. */
    public synchronized List<String> notes() {
        return leftOut.notes();
    }

    @Override
    public synchronized void close() throws IOException {
        if (pass != null) {
            pass.close();
        }
    }
}
