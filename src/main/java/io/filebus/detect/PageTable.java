package io.filebus.detect;

import io.filebus.format.Sentences;
import io.filebus.layout.Format;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A table of a page: one table element, and those that continue it. */
final class PageTable {
    /** Fewer columns are alike by chance, as a summary and the table above it are. */
    private static final int TELLING_WIDTH = 3;

    /** From 1. */
    final int number;

    final PagePart.Head head;

    /** The positions of its records, with its titles and totals. */
    final BitSet records = new BitSet();

    /** Those that stand under the wanted title. */
    final BitSet titled = new BitSet();

    /** The first title of a later part that makes it another table to a reader. */
    @Nullable
    String otherTitle;

    private final List<String> titles;
    private final int width;
    private final boolean isParticulars;
    private PagePart last;
    private int count;

    /** The most rows that follow each other. A heading on each page has few. */
    private int longest;

    private int run;
    private boolean isUnderTitle;

    PageTable(int number, PagePart first, PagePart.Head head, List<String> titles) {
        this.number = number;
        this.head = head;
        this.titles = List.copyOf(titles);
        this.width = first.width;
        this.isParticulars = first.isParticulars();
        this.last = first;
    }

    /**
     * Takes a part, with the records from a position on. Without a title of its own, or with one such as "Returns
     * (continued)", it stands under the title of the part before.
     *
     * @param wanted the {@link Names#key key} of a title
     */
    void add(PagePart part, int from, List<String> above, String wanted) {
        List<String> keys = above.stream().map(Names::key).toList();
        isUnderTitle = keys.contains(wanted)
                || (isUnderTitle && (keys.isEmpty() || keys.stream().anyMatch(key -> key.startsWith(wanted + " ("))));
        if (otherTitle == null && count > 1 && !above.isEmpty() && Remarks.isOtherTitle(above.getLast(), titles)) {
            otherTitle = above.getLast();
        }
        last = part;
        count += part.count;
        run = records.get(from - 1) ? run + part.count : part.count;
        longest = Math.max(longest, run);
        extend(from, part.end);
    }

    void extend(int from, int to) {
        records.set(from, to);
        titled.set(from, to, isUnderTitle);
    }

    /**
     * Whether the next part, which lacks this header, has more of its rows: under a header that stands alone, as one
     * table for each row, or with the same kinds of values.
     */
    boolean goesOnIn(PagePart part, PagePart.Head start, Format format) {
        // A header above rows that scroll may have a cell more, above the scroll bar.
        boolean isUnderHeader =
                count == 1 && head.isProved() && part.width >= head.first().reach();
        if (isParticulars
                || part.isParticulars()
                || start.isProved()
                || part.width > width
                || (part.width < width && !isUnderHeader)) {
            return false;
        }
        return isUnderHeader
                || Boolean.TRUE.equals(format.allRows())
                || (last.count == 1 && part.count == 1)
                || (start.headings().isEmpty()
                        && (count == 1 || (part.hasValuesLike(last) && (width >= TELLING_WIDTH || !head.isProved()))));
    }

    /** Whether it may be more rows of an earlier table. */
    boolean mayContinue(PageTable other) {
        return number > other.number && width == other.width && !head.isProved() && !isParticulars;
    }

    /** Whether it is only the particulars of a report, a legend or the like, beside the other. */
    boolean isMinorBeside(PageTable other) {
        if (isParticulars || other.isParticulars) {
            return !other.isParticulars;
        }
        if (longest > PagePart.MANY_ROWS || other.width < width || (head.isProved() && count > 1 && width > 1)) {
            return false;
        }
        boolean isSlight =
                longest == 1 || width < TELLING_WIDTH || head.headings().isEmpty();
        boolean opens = number < other.number && other.head.isProved() && !head.isProved();
        return isSlight && (opens || (other.width > width && other.count > 1));
    }

    /** As a list of tables names it. */
    String shown() {
        return number + ", " + (titles.isEmpty() ? "" : Sentences.quote(titles.getLast()) + " with ")
                + Sentences.quote(String.join(" ", head.first().words())) + " on line "
                + head.first().line();
    }
}
