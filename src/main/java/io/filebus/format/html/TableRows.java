package io.filebus.format.html;

import io.filebus.format.Limit;
import io.filebus.format.Source;
import io.filebus.format.Text;
import io.filebus.format.html.HtmlTable.Row;
import io.filebus.layout.Format;
import io.filebus.layout.Limits;
import io.filebus.memory.Hold;
import io.filebus.memory.Memory;
import java.io.Closeable;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.parser.Parser;
import org.jsoup.parser.StreamParser;
import org.jspecify.annotations.Nullable;

/**
 * The {@code tr} elements of a page, one at a time. Only a table's first rows stay in memory, until they show what it is
 * for, and a table in a cell until it is too large to wait for that.
 */
final class TableRows implements Closeable {
    /** What a character of markup can come to in the parser's nodes. */
    private static final int BYTES_OF_CHARACTER = 16;

    private static final int MOST_WAITING = 256 << 10;

    private static final String[] HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"};
    private static final String[] TITLES_AND_TABLE = ArrayUtils.addAll(HEADINGS, "caption", "table");

    private final Limits limits;
    private final Hiding hiding;
    private final Reader text;
    private final Hold memory = Memory.hold();
    private final Unfolding rows = new Unfolding();

    /** The open tables that are read row by row: those in no cell, and those too large for one. */
    private final IdentityHashMap<Element, HtmlTable> open = new IdentityHashMap<>();

    /** The last few since the table before. */
    private final List<String> headings = new ArrayList<>();

    private @Nullable Iterator<Element> completed;

    /** The last row found to be data with a large table in it. */
    private @Nullable Element keptWhole;

    private long rowCharacters;
    private long waitingCharacters;
    private int innerRows;

    TableRows(Source source, Format format, Hiding hiding) throws IOException {
        this.limits = format.limitsInForce();
        this.hiding = hiding;
        this.text = new Watched(new PageEnd(new Text(source, format.charset())));
    }

    /** Null after the last. */
    @Nullable
    Row next() throws IOException {
        try {
            if (completed == null) {
                completed =
                        new StreamParser(Parser.htmlParser()).parse(text, "").iterator();
            }
            Row row = rows.poll();
            for (; row == null && completed.hasNext(); row = rows.poll()) {
                take(completed.next());
            }
            return row;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    List<String> pageFooter() {
        return rows.pageFooter();
    }

    private void take(Element element) {
        PageEnd.check(element);
        if (element.nameIs("tr")) {
            takeRow(element);
        } else if (!HtmlTable.isCell(element)) {
            hiding.learn(element);
            if (isKeptForTitle(element)) {
                return;
            }
            HtmlTable ended = open.remove(element);
            if (ended != null) {
                rows.end(ended);
                waitingCharacters = 0;
            }
            Element around = enclosing(element, "td", "th", "table");
            if (ended != null || open.containsKey(around) || enclosing(element, "td", "th") == null) {
                detach(element);
            }
        }
    }

    /** Notes a heading. What is in a heading or a caption must stay until its text has been read. */
    private boolean isKeptForTitle(Element element) {
        String name = element.normalName();
        if (ArrayUtils.contains(HEADINGS, name) && enclosing(element, "table") == null) {
            headings.add(element.text());
            headings.subList(0, Math.max(0, headings.size() - HEADINGS.length)).clear();
        }
        Element parent = enclosing(element, TITLES_AND_TABLE);
        return name.equals("caption") || (parent != null && !parent.nameIs("table") && !name.equals("table"));
    }

    private void takeRow(Element row) {
        Element element = enclosing(row, "table");
        if (element == null || enclosing(row, "template") != null) {
            return;
        }
        HtmlTable table = open.get(element);
        if (table == null && (enclosing(element, "td", "th") == null || isTooLargeForCell())) {
            table = opened(element, row);
        }
        if (table != null) {
            rows.add(table, row);
            waitingCharacters += rowCharacters;
            if (table.isSettled() || table.waiting.size() > HtmlTable.MANY_ROWS || waitingCharacters > MOST_WAITING) {
                rows.release(table);
                waitingCharacters = 0;
            }
            detach(row);
            innerRows = 0;
        }
    }

    private boolean isTooLargeForCell() {
        return ++innerRows > HtmlTable.MANY_ROWS && rowCharacters > Math.min(MOST_WAITING, limits.maxRecordSize() / 2);
    }

    /** Starts to read a table row by row, with its rows before this one. Null if it is in a table with data. */
    private @Nullable HtmlTable opened(Element element, Element row) {
        Element outerRow = enclosing(element, "tr");
        Element outerElement = enclosing(element, "table");
        List<String> above = headings;
        if (outerRow != null && outerElement != null) {
            HtmlTable outer = open.containsKey(outerElement) ? open.get(outerElement) : opened(outerElement, outerRow);
            if (outer == null || outerRow.equals(keptWhole) || outer.isSettledBy(outerRow)) {
                keptWhole = outer == null ? keptWhole : outerRow;
                return null;
            }
            rows.releaseUpTo(outer, outerRow, element);
            above = outer.titles;
        }
        var table = new HtmlTable(element, above);
        open.put(element, table);
        for (Element before : HtmlTable.rows(element).stream()
                .takeWhile(other -> !other.equals(row))
                .toList()) {
            rows.add(table, before);
            detach(before);
        }
        return table;
    }

    /** With the space and comments before it, which the parser never reports. */
    private void detach(Element element) {
        for (Node before = element.previousSibling();
                before != null && !(before instanceof Element);
                before = element.previousSibling()) {
            before.remove();
        }
        element.remove();
        rowCharacters = 0;
    }

    private static @Nullable Element enclosing(Element element, String... names) {
        Element parent = element.parent();
        while (parent != null && !ArrayUtils.contains(names, parent.normalName())) {
            parent = parent.parent();
        }
        return parent;
    }

    @Override
    public void close() throws IOException {
        memory.close();
        text.close();
    }

    /** The parser holds a whole row in memory, so one that is too long must be stopped as it comes in. */
    private final class Watched extends FilterReader {
        Watched(Reader in) {
            super(in);
        }

        @Override
        public int read(char[] into, int offset, int count) throws IOException {
            int read = super.read(into, offset, count);
            rowCharacters += Math.max(0, read);
            Limit.RECORD_SIZE.check(rowCharacters, limits, 0);
            memory.needAtLeast(BYTES_OF_CHARACTER * (rowCharacters + waitingCharacters));
            return read;
        }
    }
}
