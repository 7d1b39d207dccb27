package io.filebus.detect;

import io.filebus.bus.RefusedException;
import io.filebus.format.Cells;
import io.filebus.format.MarkedTables;
import io.filebus.layout.Format;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Groups the table elements of a page into tables. Those with the same header are one, wherever they stand. */
final class PageTables {
    private static final int MOST_TABLES = 200;
    private static final int MOST_TITLES = 40;

    private final Format format;
    private final String wanted;

    /** Whether the page is taken to have only tables of one column, so that those are no titles. */
    private final boolean ofLists;

    private final List<PageTable> tables = new ArrayList<>();
    private final Map<List<String>, PageTable> byStart = new HashMap<>();
    private final List<String> titles = new ArrayList<>();
    private @Nullable PageTable last;

    /** The first position that no table has yet. */
    private int from = 1;

    private PageTables(Format format, boolean ofLists) {
        this.format = format;
        this.ofLists = ofLists;
        this.wanted = Names.key(Objects.requireNonNullElse(format.table(), ""));
    }

    /** The tables in the first records, in their order. */
    static List<PageTable> of(MarkedTables reader, Format format, int records) throws IOException {
        var page = new PageTables(format, /* ofLists= */ false);
        var lists = new PageTables(format, /* ofLists= */ true);
        boolean isWide = false;
        var cells = new Cells();
        PagePart part = null;
        int position = 1;
        for (; position <= records && reader.next(cells); position++) {
            if (cells.filled() > 0) {
                MarkedTables.Marks marks = reader.marks();
                if (part == null || part.table != marks.table()) {
                    page.take(part);
                    lists.take(isWide ? null : part);
                    part = new PagePart(marks);
                }
                part.add(position, cells, marks);
                isWide |= marks.width() > 1;
            }
        }
        PageTables found = isWide ? page : lists;
        found.take(part);
        found.extendLast(position);
        return found.tables;
    }

    private void take(@Nullable PagePart part) {
        if (part == null || part.rows.isEmpty()) {
            return;
        }
        boolean isList = ofLists && (last != null || part.count > 1);
        List<String> own = isList ? part.markedTitles : part.titles();
        own.stream().limit(MOST_TITLES - titles.size()).forEach(titles::add);
        if (part.isParticulars()) {
            // The titles above them are those of the table below.
            tableOf(part).add(part, (int) part.rows.getFirst().position(), List.of(), wanted);
            from = part.end;
        } else if (!part.isText() || isList) {
            last = tableOf(part);
            last.add(part, from, titles, wanted);
            from = part.end;
            titles.clear();
        } else if (part.hasTotals() && last != null) {
            extendLast(part.end);
            titles.clear();
        }
    }

    private void extendLast(int to) {
        if (last != null) {
            last.extend(from, to);
            from = to;
        }
    }

    private PageTable tableOf(PagePart part) {
        for (Row row : part.rows) {
            PageTable known = byStart.get(key(row));
            if (known != null && known.head.isProved()) {
                return known;
            }
            if (row.hasValue() && row.filled() > 2) {
                break;
            }
        }
        PagePart.Head head = part.head(format);
        // What stands at the top of each page starts with the same word.
        boolean mayBeHeading = !head.isProved() && part.width > 1 && (part.count == 1 || part.isParticulars());
        List<String> key = mayBeHeading ? List.of("", key(head.first()).getFirst()) : key(head.first());
        PageTable known = byStart.get(key);
        if (known != null) {
            return known;
        }
        if (last != null && last.goesOnIn(part, head, format)) {
            return last;
        }
        if (tables.size() == MOST_TABLES) {
            throw new RefusedException("The page has more than " + MOST_TABLES
                    + " different tables. Ask the sender for a file with one table.");
        }
        var table = new PageTable(tables.size() + 1, part, head, titles);
        tables.add(table);
        byStart.put(key, table);
        return table;
    }

    private static List<String> key(Row row) {
        return row.words().stream().map(Names::key).toList();
    }
}
