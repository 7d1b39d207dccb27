package io.filebus.web;

import io.filebus.store.Page;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The place of a page in a long list, as {@code <fb:pager>} shows it.
 *
 * @param total null where counting would take too long
 */
public record Pager(
        Address address,
        long offset,
        int shown,
        boolean more,
        @Nullable Long total) {
    /** The query parameter that holds the number, from 1, of the first item shown. */
    static final String FROM = "from";

    static final int SIZE = 50;

    /** A page of a list. */
    public record Of<T>(List<T> items, Pager pager) {}

    /** Fetches the page that the address asks for, without counting the list. */
    static <T> Of<T> fetch(Address address, Function<Page, List<T>> list) {
        int offset = (int) offset(address, Integer.MAX_VALUE - SIZE - 1);
        List<T> found = list.apply(new Page(offset, SIZE + 1));
        List<T> items = found.subList(0, Math.min(SIZE, found.size()));
        return new Of<>(items, new Pager(address, offset, items.size(), found.size() > SIZE, null));
    }

    /** The page that the address asks for, in a list of this length. */
    static Pager over(Address address, long total) {
        long offset = offset(address, Math.max(0, total - 1));
        int shown = (int) Math.min(SIZE, total - offset);
        return new Pager(address, offset, shown, offset + shown < total, total);
    }

    private static long offset(Address address, long most) {
        return Math.clamp(address.number(FROM, 1), 1, most + 1) - 1;
    }

    public String first() {
        return at(0);
    }

    public String previous() {
        return at(Math.max(0, offset - SIZE));
    }

    public String next() {
        return at(offset + SIZE);
    }

    public String last() {
        return at(total == null ? 0 : (total - 1) / SIZE * SIZE);
    }

    private String at(long place) {
        return address.with(FROM, place == 0 ? "" : place + 1);
    }
}
