package io.filebus.format.html;

import java.util.ArrayList;
import java.util.List;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** What its rows so far show of a table: whether it has data, or only lays out the page. */
final class HtmlTable {
    /** More rows than a page's layout has. */
    static final int MANY_ROWS = 20;

    /** More rows with several values than its title, menus and footer have. */
    private static final int MANY_FULL_ROWS = 5;

    /** A row, with its {@code thead}, {@code tbody} or {@code tfoot}. */
    record Row(Element element, @Nullable Element group, HtmlTable table) {
        boolean isFooter() {
            return group != null && group.nameIs("tfoot") && table.hasFooter;
        }

        /** Whether it is marked as a row of headings. */
        boolean heads() {
            List<Element> cells = cells(element);
            return (group != null && group.nameIs("thead"))
                    || (cells.stream().anyMatch(cell -> cell.nameIs("th"))
                            && cells.stream()
                                    .allMatch(cell ->
                                            cell.nameIs("th") || cell.text().isBlank()));
        }
    }

    /**
     * What a row has.
     *
     * @param values its cells with text, beside those with a table
     */
    record RowShape(int cells, int values, boolean heads, boolean links, boolean label, boolean number, boolean holds) {
        static RowShape of(Element row) {
            List<Element> cells = HtmlTable.cells(row);
            List<Element> filled = cells.stream()
                    .filter(cell -> innerTable(cell) == null
                            && cell.hasText()
                            && !cell.text().isBlank())
                    .toList();
            return new RowShape(
                    cells.size(),
                    filled.size(),
                    !filled.isEmpty()
                            && (row.is("thead > tr") || filled.stream().allMatch(cell -> cell.nameIs("th"))),
                    filled.stream().allMatch(cell -> cell.select("a").text().equals(cell.text())),
                    !filled.isEmpty() && filled.getFirst().text().endsWith(":"),
                    filled.stream()
                            .anyMatch(cell -> Character.isDigit(cell.text().charAt(0))),
                    innerTable(row) != null);
        }

        boolean isWide() {
            return values + (holds ? 1 : 0) > 1;
        }

        boolean isHeader() {
            return heads && values > 1;
        }

        /** Neither a menu nor a line such as "Date: 1 May". */
        boolean isFull() {
            return isWide() && !label && (heads || !links);
        }
    }

    final List<Row> waiting = new ArrayList<>();
    private final List<Row> foot = new ArrayList<>();

    /** Whether a table in one of its cells has been read as a table of its own. */
    boolean isLayout;

    /** Its caption, after the headings above it. */
    final List<String> titles;

    /** Whether its {@code tfoot} is a footer. One that is long, or has all rows, only lacks its end tag. */
    private boolean hasFooter;

    private boolean hasLongFoot;
    private @Nullable RowShape above;
    private int rows;
    private int fullRows;
    private int pairs;
    private int details;
    private boolean hasHeader;
    private boolean hasData;

    /** Takes the headings out of their list, since they name only the first table under them. */
    HtmlTable(Element element, List<String> headings) {
        titles = new ArrayList<>(headings);
        headings.clear();
        element.children().stream()
                .filter(child -> child.nameIs("caption"))
                .forEach(caption -> titles.add(caption.text()));
    }

    /** Keeps a row of the {@code tfoot} for the end, as that may be written before the body. False if there are too many. */
    boolean keepsForEnd(Row row) {
        hasLongFoot |= foot.size() == MANY_ROWS;
        if (hasLongFoot) {
            waiting.addAll(foot);
            foot.clear();
        } else {
            foot.add(row);
        }
        return !hasLongFoot;
    }

    /** After the last row. */
    void end() {
        hasFooter = !hasLongFoot && (rows > 1 || foot.size() == 1);
        waiting.addAll(foot);
    }

    void add(Element row) {
        rows++;
        if (isSettled()) {
            return;
        }
        RowShape shape = RowShape.of(row);
        if (shape.values() == 0 && !shape.holds()) {
            return;
        }
        if (above != null && above.isFull()) {
            boolean pair = shape.isFull() && shape.cells() == above.cells();
            pairs += pair ? 1 : 0;
            details += shape.holds() ? 1 : 0;
            hasData |= pair && (shape.number() || shape.holds());
        }
        fullRows += shape.isFull() ? 1 : 0;
        hasData |= (hasHeader && shape.isWide()) || pairs > 1 || details > 1 || fullRows > MANY_FULL_ROWS;
        hasHeader = shape.isHeader() || (hasHeader && (hasData || !shape.holds()));
        above = shape;
    }

    /** A table in its open row is read by itself, so the rows above and below that are not neighbours. */
    void interrupt() {
        above = null;
        hasHeader = false;
        hasData = false;
        pairs = 0;
        fullRows = 0;
        details = 0;
    }

    boolean hasData() {
        return hasData;
    }

    boolean hasOneRow() {
        return rows == 1;
    }

    /** Whether it has data beyond doubt, however large a table in it turns out to be. */
    boolean isSettled() {
        return hasData && (hasHeader || rows > MANY_ROWS);
    }

    /** As {@link #isSettled}, with a row whose end has not come. */
    boolean isSettledBy(Element openRow) {
        return isSettled() || (hasHeader && RowShape.of(openRow).isWide());
    }

    /** The first table in the element that does more than arrange a cell's text. */
    static @Nullable Element innerTable(Element element) {
        return element.stream().filter(HtmlTable::isGrid).findFirst().orElse(null);
    }

    private static boolean isGrid(Element table) {
        if (!table.nameIs("table")) {
            return false;
        }
        List<Element> rows = rows(table);
        return rows.size() > MANY_ROWS
                || rows.stream()
                        .map(HtmlTable::cells)
                        .anyMatch(cells -> (cells.size() > 1 && rows.size() > 1)
                                || cells.stream().anyMatch(cell -> cell.nameIs("th")));
    }

    static List<Element> rows(Element table) {
        return table.children().stream()
                .flatMap(group -> group.children().stream())
                .filter(row -> row.nameIs("tr"))
                .toList();
    }

    static List<Element> cells(Element row) {
        List<Element> cells = new ArrayList<>();
        for (Element cell = row.firstElementChild(); cell != null; cell = cell.nextElementSibling()) {
            if (isCell(cell)) {
                cells.add(cell);
            }
        }
        return cells;
    }

    static boolean isCell(Element element) {
        return element.nameIs("td") || element.nameIs("th");
    }
}
