package io.filebus.format.html;

import io.filebus.bus.RefusedException;
import io.filebus.format.Cells;
import io.filebus.format.Limit;
import io.filebus.format.html.TableRows.Row;
import io.filebus.format.html.TableRows.Table;
import io.filebus.format.workbook.SheetReader;
import io.filebus.layout.Limits;
import java.io.IOException;
import java.util.Arrays;
import org.apache.commons.lang3.math.NumberUtils;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeVisitor;
import org.jspecify.annotations.Nullable;

/** The rows of a page's tables, with an empty row between two tables. A cell that spans others has its text in the first. */
final class HtmlReader extends SheetReader {
    /** HTML's own limit. */
    private static final int MOST_SPANNED_COLUMNS = 1000;

    private final TableRows rows;
    private final int wanted;
    private final ShownText shown = new ShownText();
    private @Nullable Table last;
    private int tables;

    /** Reads the table with that number, or for 0 all. */
    HtmlReader(TableRows rows, int wanted, Limits limits) {
        super(limits);
        this.rows = rows;
        this.wanted = wanted;
    }

    @Override
    protected boolean readRow(Cells cells) throws IOException {
        for (Row row = rows.next(); row != null; row = rows.next()) {
            Table table = row.table();
            if (table.number == 0 && !shown.of(row.element()).isEmpty()) {
                table.number = ++tables;
            }
            if (wanted == 0 ? table.number > 0 || row.element().childrenSize() > 1 : table.number == wanted) {
                begin(cells, row() + (last == null || last.equals(table) ? 1 : 2));
                last = table;
                readCells(row.element(), table, cells);
                return true;
            }
        }
        if (tables == 0) {
            throw new RefusedException("The file is a web page without a table. Ask the sender for the right file, or"
                    + " set format.type to text to take it whole.");
        }
        if (tables < wanted) {
            throw new RefusedException("The page has no table " + wanted + ", only " + tables
                    + ". Set format.sheet to the position of one, or leave it out to read them all.");
        }
        return false;
    }

    private void readCells(Element row, Table table, Cells cells) {
        int column = 0;
        for (Element cell = row.firstElementChild(); cell != null; cell = cell.nextElementSibling()) {
            if (!TableRows.isCell(cell)) {
                continue;
            }
            while (column < table.covered.length && table.covered[column] > 0) {
                column++;
            }
            String text = shown.of(cell);
            if (!text.isEmpty()) {
                Limit.FIELD_SIZE.check(text.length(), limits, row());
                reach(cells, column).add(Cells.Kind.TEXT, text);
            }
            int end = column + Math.min(span(cell, "colspan"), MOST_SPANNED_COLUMNS);
            int height = span(cell, "rowspan");
            if (height > 1) {
                Limit.COLUMNS.check(end, limits, row());
                table.covered = Arrays.copyOf(table.covered, Math.max(table.covered.length, end));
                Arrays.fill(table.covered, column, end, height);
            }
            column = end;
        }
        for (int i = 0; i < table.covered.length; i++) {
            table.covered[i] = Math.max(0, table.covered[i] - 1);
        }
    }

    private static int span(Element cell, String attribute) {
        return cell.hasAttr(attribute)
                ? Math.max(1, NumberUtils.toInt(cell.attr(attribute).strip(), 1))
                : 1;
    }

    @Override
    public void close() throws IOException {
        rows.close();
    }

    /** An element's text as a browser shows it. Unlike jsoup's own, it keeps line breaks and the values of fields. */
    private static final class ShownText implements NodeVisitor {
        private final StringBuilder text = new StringBuilder();

        String of(Element element) {
            text.setLength(0);
            element.traverse(this);
            return text.toString().strip();
        }

        @Override
        public void head(Node node, int depth) {
            if (node instanceof TextNode words) {
                add(words.text());
            } else if (node.nameIs("input") && node.attr("type").matches("(?i)|text|number|date")) {
                add(node.attr("value"));
            } else if (node.nameIs("br")) {
                breakLine();
            } else {
                tail(node, depth);
            }
        }

        @Override
        public void tail(Node node, int depth) {
            if (depth > 0 && node instanceof Element element && element.isBlock() && !element.nameIs("br")) {
                if (TableRows.isCell(element)) {
                    add(" ");
                } else if (!endsWith('\n')) {
                    breakLine();
                }
            }
        }

        private void add(String words) {
            boolean spaceTwice = words.startsWith(" ") && (endsWith(' ') || endsWith('\n'));
            text.append(words, spaceTwice ? 1 : 0, words.length());
        }

        private void breakLine() {
            text.setLength(text.length() - (endsWith(' ') ? 1 : 0));
            text.append('\n');
        }

        private boolean endsWith(char last) {
            return !text.isEmpty() && text.charAt(text.length() - 1) == last;
        }
    }
}
