package io.filebus.format.html;

import io.filebus.format.html.HtmlTable.Row;
import io.filebus.format.html.HtmlTable.RowShape;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/**
 * Puts the rows of tables in the order of one sheet. A table with data keeps the tables in its cells as text. One that
 * lays out the page gives way to them, and the text around them becomes lines of one cell, as titles are.
 */
final class Unfolding {
    private final Queue<Row> ready = new ArrayDeque<>();

    /** Lines of the layout, which are titles if a row follows, and else the page's footer. */
    private final List<Row> lastLines = new ArrayList<>();

    private Element line = new Element("td");

    @Nullable
    Row poll() {
        return ready.poll();
    }

    void add(HtmlTable table, Element row) {
        Element group = row.parent();
        if (group != null && group.nameIs("tfoot") && table.keepsForEnd(new Row(row, group, table))) {
            return;
        }
        table.add(row);
        table.waiting.add(new Row(row, group, table));
    }

    /** After the table's last row. */
    void end(HtmlTable table) {
        table.end();
        release(table);
    }

    void release(HtmlTable table) {
        if (table.hasData()) {
            table.waiting.forEach(this::give);
            table.waiting.clear();
        } else {
            layOut(table, null);
        }
    }

    /** Releases all that stands before a table that is still open in one of the table's rows. */
    void releaseUpTo(HtmlTable table, Element openRow, Element openTable) {
        table.interrupt();
        layOut(table, openTable);
        unfold(table, openRow, openTable);
        endLine(table);
    }

    private void layOut(HtmlTable table, @Nullable Element openTable) {
        List<Row> rows = table.waiting;
        table.isLayout |=
                openTable != null || rows.stream().anyMatch(row -> HtmlTable.innerTable(row.element()) != null);
        for (int i = 0; i < rows.size(); i++) {
            RowShape shape = RowShape.of(rows.get(i).element());
            Element below =
                    i + 1 < rows.size() ? HtmlTable.innerTable(rows.get(i + 1).element()) : openTable;
            boolean isText =
                    table.isLayout ? shape.links() || !isHeaderOf(shape, below) : shape.links() && table.hasOneRow();
            if (shape.holds() || (isText && !shape.heads())) {
                unfold(table, rows.get(i).element(), null);
                endLine(table);
            } else {
                give(rows.get(i));
            }
        }
        rows.clear();
    }

    /** Rows that scroll are a table under their header. */
    private static boolean isHeaderOf(RowShape row, @Nullable Element table) {
        Element first = table == null ? null : table.selectFirst("tr");
        return first != null
                && HtmlTable.cells(first).size() == row.cells()
                && !RowShape.of(first).heads();
    }

    /** Takes the nodes out of the element. True if it has stopped at the open table. */
    private boolean unfold(HtmlTable table, Element parent, @Nullable Element openTable) {
        for (Node child = parent.firstChild(); child != null; child = parent.firstChild()) {
            if (child.equals(openTable)) {
                return true;
            }
            boolean isOpen = openTable != null && openTable.parents().contains(child);
            if (!(child instanceof Element element) || (!isOpen && HtmlTable.innerTable(element) == null)) {
                line.appendChild(child);
                continue;
            }
            if (element.nameIs("table")) {
                endLine(table);
                var inner = new HtmlTable(element, table.titles);
                HtmlTable.rows(element).forEach(row -> add(inner, row));
                end(inner);
            } else if (unfold(table, element, openTable)) {
                return true;
            }
            child.remove();
        }
        return false;
    }

    private void give(Row row) {
        if (!lastLines.isEmpty() && row.element().hasText()) {
            ready.addAll(lastLines);
            lastLines.clear();
        }
        ready.add(row);
    }

    /** After the last row: the text of the layout under it, which is in no row. */
    List<String> pageFooter() {
        return lastLines.stream().map(row -> row.element().text()).toList();
    }

    private void endLine(HtmlTable table) {
        if (line.hasText()) {
            var row = new Row(new Element("tr").appendChild(line), null, table);
            if (lastLines.size() == HtmlTable.MANY_ROWS || mayBeTotal(line.text())) {
                give(row);
            } else {
                lastLines.add(row);
            }
        }
        line = new Element("td");
    }

    private static boolean mayBeTotal(String text) {
        return text.indexOf('©') < 0 && text.codePoints().anyMatch(Character::isDigit);
    }
}
