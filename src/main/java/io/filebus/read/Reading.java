package io.filebus.read;

import io.filebus.bus.BusColumn;
import io.filebus.bus.Portions;
import io.filebus.layout.Layout;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One file being read: the one way to rows for runs, previews and the command line. {@code Readings.open} starts one.
 * A fault in the file is a {@link io.filebus.bus.RefusedException}; a bad row is a reject in a portion.
 */
public interface Reading extends Portions {
    /** The columns of every block. */
    List<BusColumn> columns();

    /** The complete layout that the file is read with. */
    Layout layout();

    /** The columns that are text in the blocks, though the layout has another type for them. */
    List<String> keptAsText();

    /** What a project should keep after a good load, so that names, types and patterns do not vary by day. */
    Layout learned();

    /** Sentences on what was detected, ignored or unlike the layout. Complete after the last portion. */
    List<String> notes();

    /** The headings, nodes and parts of records that no column reads. Complete after the last portion. */
    List<String> leftOut();

    /** The cells of the footer rows or trailer records, as text. Complete after the last portion. */
    List<List<String>> footer();

    /**
     * The header record, as written, of the file or entry that gave the last portion (before any, the first), or null if
     * it has none. A {@link Splitter} binds by it.
     */
    @Nullable
    String header();

    /** Roughly how much of the file has been read, from 0 to 1. Any thread may ask. */
    double progress();

    /**
     * Splits a reading that has not begun among at most {@code ways} threads. Taking one portion from each stream in
     * turn, until one ends, gives the rows of a serial read in order. A file that cannot be split gives this reading
     * alone. Closing this reading closes the streams.
     */
    List<Portions> split(int ways) throws IOException;
}
