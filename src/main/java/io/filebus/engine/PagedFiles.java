package io.filebus.engine;

import io.filebus.ledger.FileRecords.Place;
import io.filebus.output.StandingFile;
import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.commons.collections4.map.ReferenceMap;

/** Standing files in the feed's order. There may be millions, so they are fetched when needed and forgotten when memory is short. */
final class PagedFiles extends AbstractList<StandingFile> {
    private static final int PAGE = 500;

    /** A file's place, and the id of its latest record. */
    record Entry(Place place, long head) {}

    private final List<Entry> entries;
    private final Function<List<Long>, List<LoadedFile>> fetch;
    private final Map<Long, LoadedFile> byHead;

    PagedFiles(List<Entry> entries, Function<List<Long>, List<LoadedFile>> fetch) {
        this(entries, fetch, new ReferenceMap<>());
    }

    private PagedFiles(
            List<Entry> entries, Function<List<Long>, List<LoadedFile>> fetch, Map<Long, LoadedFile> byHead) {
        this.entries = entries;
        this.fetch = fetch;
        this.byHead = byHead;
    }

    /** Some of them, which share what has been fetched. */
    PagedFiles where(Predicate<Entry> wanted) {
        return new PagedFiles(entries.stream().filter(wanted).toList(), fetch, byHead);
    }

    @Override
    public StandingFile get(int at) {
        LoadedFile known = byHead.get(entries.get(at).head());
        if (known != null) {
            return known;
        }
        int first = at - at % PAGE;
        List<Long> heads = entries.subList(first, Math.min(size(), first + PAGE)).stream()
                .map(Entry::head)
                .toList();
        List<LoadedFile> page = fetch.apply(heads);
        for (int each = 0; each < heads.size(); each++) {
            byHead.put(heads.get(each), page.get(each));
        }
        return page.get(at - first);
    }

    @Override
    public int size() {
        return entries.size();
    }
}
