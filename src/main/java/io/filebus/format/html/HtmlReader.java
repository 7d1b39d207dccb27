package io.filebus.format.html;

import com.google.re2j.Pattern;
import io.filebus.bus.RefusedException;
import io.filebus.format.Cells;
import io.filebus.format.Limit;
import io.filebus.format.MarkedTables;
import io.filebus.format.Sentences;
import io.filebus.format.Source;
import io.filebus.format.html.HtmlTable.Row;
import io.filebus.format.workbook.SheetReader;
import io.filebus.layout.Format;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.commons.lang3.math.NumberUtils;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** The rows of a page's tables, with an empty row between two tables. A cell that spans others has its text in the first. */
final class HtmlReader extends SheetReader implements MarkedTables {
    /** HTML's own limit. */
    private static final int MOST_SPANNED_COLUMNS = 1000;

    private final Format format;
    private final @Nullable Pattern skipped;
    private final Hiding hiding = new Hiding();
    private final ShownText shown = new ShownText(hiding);
    private final TableRows rows;
    private final Set<String> notes = new LinkedHashSet<>();
    private @Nullable Row last;

    /** The row after the last, if it was looked at. */
    private @Nullable Row ahead;

    private boolean hadValue;
    private int tables;

    /** The columns of the table's widest row so far that has several cells. */
    private int width;

    /** For each column, the further rows that a cell from above covers. */
    private int[] covered = {};

    HtmlReader(Source source, Format format) throws IOException {
        super(format.limitsInForce());
        this.format = format;
        this.skipped = format.skipPattern() == null ? null : Pattern.compile(format.skipPattern());
        this.rows = new TableRows(source, format, hiding);
    }

    @Override
    protected boolean readRow(Cells cells) throws IOException {
        for (Row row = nextRow(); row != null; row = nextRow()) {
            boolean starts = last == null || !last.table().equals(row.table());
            if (starts
                    && row.element().childrenSize() < 2
                    && shown.of(row.element()).isEmpty()) {
                continue;
            }
            begin(cells, row() + (starts && last != null ? 2 : 1));
            width = starts ? 0 : width;
            tables += starts ? 1 : 0;
            if (last == null || starts || !Objects.equals(last.group(), row.group())) {
                covered = new int[0];
            }
            last = row;
            if (isPager(row, starts)) {
                notes.add("A line of links to other pages is skipped. The file may hold only one page of its table.");
                return true;
            }
            readCells(inColumns(row.element()), cells);
            if (cells.size() > 0
                    && (hiding.hides(row.element()) || (row.group() != null && hiding.hides(row.group())))) {
                checkHidden(row.element(), cells);
            }
            if (row.isFooter()) {
                cells.markFooter();
            }
            hadValue |= cells.size() > 0;
            return true;
        }
        if (!rows.pageFooter().isEmpty()) {
            notes.add("The page's text under its last table is skipped: " + Sentences.list(rows.pageFooter()) + ".");
        }
        if (!hadValue) {
            throw new RefusedException("The file is a web page without a table. Ask the sender for the right file, or"
                    + " set format.type to text to take it whole.");
        }
        return false;
    }

    private @Nullable Row nextRow() throws IOException {
        Row row = ahead == null ? rows.next() : ahead;
        ahead = null;
        return row;
    }

    /** A grid has its pager in one cell across the table, above or under all its rows. */
    private boolean isPager(Row row, boolean first) throws IOException {
        Element cell = row.element().firstElementChild();
        if (cell == null || cell.nextElementSibling() != null) {
            return false;
        }
        int columns = span(cell, "colspan");
        if (columns < width || (columns == 1 && cell.getElementsByTag("table").isEmpty()) || !Pager.isIn(cell)) {
            return false;
        }
        ahead = rows.next();
        return first || ahead == null || !ahead.table().equals(row.table()) || ahead.isFooter();
    }

    /** A hidden row may be a template, or data that a filter or a pager hides. A message across the table is neither. */
    private void checkHidden(Element row, Cells cells) {
        List<Element> parts = HtmlTable.cells(row);
        String text = String.join(" ", cells.texts()).strip();
        if (Boolean.TRUE.equals(format.allRows())
                || (skipped != null && skipped.matcher(text).find())) {
            return;
        }
        if (parts.size() == 1 && span(parts.getFirst(), "colspan") > 1 && HtmlTable.innerTable(row) == null) {
            notes.add("A hidden line across the table is skipped.");
            cells.begin(row());
        } else {
            throw new RefusedException("Line " + row() + ": the page hides the row " + Sentences.quote(text)
                    + ", which may or may not be data. Set format.allRows to true to read hidden rows, or"
                    + " format.skipPattern to leave this one out.");
        }
    }

    /** The cells of a hidden column are read. Hidden cells for which the table has no column would shift the others. */
    private List<Element> inColumns(Element row) {
        List<Element> all = HtmlTable.cells(row);
        int columns = columns(all);
        if (columns > width && width > 0) {
            List<Element> visible =
                    all.stream().filter(cell -> !hiding.hides(cell)).toList();
            if (columns(visible) == width) {
                return visible;
            }
        }
        width = all.size() > 1 ? Math.max(width, columns) : width;
        return all;
    }

    private int columns(List<Element> cells) {
        int columns = 0;
        for (int height : covered) {
            columns += height > 0 ? 1 : 0;
        }
        for (Element cell : cells) {
            columns += Math.min(span(cell, "colspan"), MOST_SPANNED_COLUMNS);
        }
        return columns;
    }

    private void readCells(List<Element> row, Cells cells) {
        int column = 0;
        for (Element cell : row) {
            while (column < covered.length && covered[column] > 0) {
                column++;
            }
            String text = shown.of(cell);
            Limit.FIELD_SIZE.check(text.length(), limits, row());
            if (StoredValues.isIn(cell)) {
                StoredValues.add(reach(cells, column), cell, text);
            } else if (!text.isEmpty()) {
                reach(cells, column).add(Cells.Kind.TEXT, text);
            }
            int end = column + Math.min(span(cell, "colspan"), MOST_SPANNED_COLUMNS);
            // A rowspan of 0 reaches to the end of the row group.
            int height = cell.attr("rowspan").equals("0") ? Integer.MAX_VALUE : span(cell, "rowspan");
            if (height > 1) {
                Limit.COLUMNS.check(end, limits, row());
                covered = Arrays.copyOf(covered, Math.max(covered.length, end));
                Arrays.fill(covered, column, end, height);
            }
            column = end;
        }
        for (int i = 0; i < covered.length; i++) {
            covered[i] = Math.max(0, covered[i] - 1);
        }
    }

    private static int span(Element cell, String attribute) {
        return cell.hasAttr(attribute)
                ? Math.max(1, NumberUtils.toInt(cell.attr(attribute).strip(), 1))
                : 1;
    }

    @Override
    public Marks marks() {
        Row row = Objects.requireNonNull(last);
        return new Marks(tables, Math.max(1, width), row.heads(), List.copyOf(row.table().titles));
    }

    @Override
    public List<String> notes() {
        return List.copyOf(notes);
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }
}
