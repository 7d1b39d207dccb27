package io.filebus.format.html;

import io.filebus.bus.RefusedException;
import io.filebus.format.Limit;
import io.filebus.format.Source;
import io.filebus.format.Text;
import io.filebus.layout.Format;
import io.filebus.layout.Limits;
import io.filebus.memory.Hold;
import io.filebus.memory.Memory;
import java.io.Closeable;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.Queue;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.parser.Parser;
import org.jsoup.parser.StreamParser;
import org.jspecify.annotations.Nullable;

/**
 * The {@code tr} elements of a page, one at a time; nothing else of it stays in memory. A table in a cell counts once it
 * has two rows and two columns. A smaller one only arranges that cell's text.
 */
final class TableRows implements Closeable {
    record Row(Element element, Table table) {}

    /** What is known of a table whose end has not come. */
    static final class Table {
        /** From 1, in the order of their first values; 0 before. */
        int number;

        /** For each column, the further rows that a cell from above covers. */
        int[] covered = {};

        private final Queue<Element> waiting = new ArrayDeque<>();
        private boolean counts;
        private boolean wide;
    }

    /** What a character of markup can come to in the parser's nodes. */
    private static final int BYTES_OF_CHARACTER = 16;

    private static final int TAIL = 64 << 10;

    private final Limits limits;
    private final Reader text;
    private final Hold memory = Memory.hold();
    private final IdentityHashMap<Element, Table> open = new IdentityHashMap<>();
    private final Queue<Row> ready = new ArrayDeque<>();
    private @Nullable Iterator<Element> completed;
    private long heldCharacters;
    private boolean hadRow;

    TableRows(Source source, Format format) throws IOException {
        this.limits = format.limitsInForce();
        this.text = new Watched(new Text(source, format.charset()));
    }

    /** Null after the last. */
    @Nullable
    Row next() throws IOException {
        try {
            if (completed == null) {
                completed =
                        new StreamParser(Parser.htmlParser()).parse(text, "").iterator();
            }
            while (ready.isEmpty() && completed.hasNext()) {
                take(completed.next());
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        return ready.poll();
    }

    private void take(Element element) {
        if (element.nameIs("tr")) {
            Element table = enclosing(element, "table", "table");
            if (table != null) {
                takeRow(element, open.computeIfAbsent(table, TableRows::started));
            }
        } else if (!isCell(element)) {
            open.remove(element);
            if (enclosing(element, "td", "th") == null) {
                detach(element);
            }
        }
    }

    private static Table started(Element element) {
        var table = new Table();
        table.counts = enclosing(element, "td", "th") == null;
        return table;
    }

    private void takeRow(Element row, Table table) {
        hadRow = true;
        table.waiting.add(row);
        table.wide |= row.childrenSize() > 1;
        table.counts |= table.wide && table.waiting.size() > 1;
        while (table.counts && !table.waiting.isEmpty()) {
            Element next = table.waiting.remove();
            detach(next);
            ready.add(new Row(next, table));
        }
    }

    /** With the space and comments before it, which the parser never reports. */
    private void detach(Element element) {
        for (Node before = element.previousSibling();
                before != null && !(before instanceof Element);
                before = element.previousSibling()) {
            before.remove();
        }
        element.remove();
        heldCharacters = 0;
    }

    static boolean isCell(Element element) {
        return element.nameIs("td") || element.nameIs("th");
    }

    private static @Nullable Element enclosing(Element element, String name, String otherName) {
        Element parent = element.parent();
        while (parent != null && !parent.nameIs(name) && !parent.nameIs(otherName)) {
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
        private final StringBuilder tail = new StringBuilder();

        Watched(Reader in) {
            super(in);
        }

        @Override
        public int read(char[] into, int offset, int count) throws IOException {
            int read = super.read(into, offset, count);
            if (read < 0) {
                if ((hadRow || tail.toString().matches("(?is).*<t[dh][\\s>].*")) && !HtmlPage.isClosedBy(tail)) {
                    throw new RefusedException(
                            "The HTML file ends inside a table, as if cut off. Ask the sender for it again.");
                }
                return read;
            }
            if (tail.length() > 2 * TAIL) {
                tail.delete(0, TAIL);
            }
            tail.append(into, offset, read);
            heldCharacters += read;
            Limit.RECORD_SIZE.check(heldCharacters, limits, 0);
            memory.needAtLeast(BYTES_OF_CHARACTER * heldCharacters);
            return read;
        }
    }
}
