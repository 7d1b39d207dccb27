package io.filebus.detect;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The records of a table that are no rows, and the account of them. It takes a bit for each line. */
final class LeftOutLines {
    private static final int MOST_LISTED = 10;

    /** The lines of one role: the first, and the numbers of a few more. */
    private static final class Tally {
        final String first;
        final List<Long> next = new ArrayList<>();
        long more;

        Tally(String first) {
            this.first = first;
        }
    }

    private final BitSet leftOut = new BitSet();
    private final BitSet text = new BitSet();
    private final Map<LineRole, Tally> tallies = new EnumMap<>(LineRole.class);
    private final List<String> closingNotes = new ArrayList<>();
    private final List<List<String>> footer = new ArrayList<>();
    private @Nullable String doubt;

    /** {@code closing} says that no row follows. */
    void add(ReportLine line, LineRole role, boolean closing) {
        long number = line.cells().line();
        (role.isLeftOut() ? leftOut : text).set(Math.toIntExact(number));
        if (!role.isLeftOut()) {
            footer.clear();
        } else if (closing) {
            footer.add(line.row().texts());
            closingNotes.add(line.shown() + " is " + role.description + ", and is not read as data.");
        } else if (!tallies.containsKey(role)) {
            tallies.put(role, new Tally(line.shown()));
        } else if (tallies.get(role).more++ < MOST_LISTED) {
            tallies.get(role).next.add(number);
        }
    }

    /** Leaves out a line that a reading accounts for by itself, as it does for the header. */
    void omit(ReportLine line) {
        leftOut.set(Math.toIntExact(line.cells().line()));
    }

    /** The line says nothing of the columns, as the file is refused. */
    void doubt(ReportLine line, String sentence) {
        omit(line);
        doubt(sentence);
        footer.clear();
    }

    void doubt(String sentence) {
        doubt = doubt == null ? sentence : doubt;
    }

    boolean isLeftOut(long line) {
        return leftOut.get(Math.toIntExact(line));
    }

    boolean isText(long line) {
        return text.get(Math.toIntExact(line));
    }

    /** The first. */
    @Nullable
    String doubt() {
        return doubt;
    }

    /** The cells of the lines that are left out after the last row. */
    List<List<String>> footer() {
        return List.copyOf(footer);
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>();
        tallies.forEach((role, tally) -> {
            String lines = tally.next.stream().map(String::valueOf).collect(Collectors.joining(", "));
            notes.add(tally.first + " is " + role.description + ", and is not read as data."
                    + (tally.more == 0
                            ? ""
                            : " The same goes for " + Notes.count(tally.more, "more line") + ": " + lines
                                    + (tally.more > MOST_LISTED ? ", …" : ".")));
        });
        notes.addAll(closingNotes);
        return notes;
    }
}
