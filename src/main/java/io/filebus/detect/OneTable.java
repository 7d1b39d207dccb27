package io.filebus.detect;

import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;

/** The records of one table among several. Those of the others are given as blank, so that each keeps its position. */
final class OneTable implements RecordReader {
    private final RecordReader all;
    private final LongPredicate has;
    private final long end;
    private final List<String> account;
    private long position;

    OneTable(RecordReader all, Tables.Span span) {
        this(
                all,
                position -> position >= span.from(),
                span.to(),
                span.number() == 1 && span.to() == Long.MAX_VALUE
                        ? List.of()
                        : List.of("Only table " + span.number() + ", with its header on line " + span.headerLine()
                                + ", is read, as format.table says."));
    }

    /** Takes which positions the table has, the one after its last, and the notes on the choice. */
    OneTable(RecordReader all, LongPredicate has, long end, List<String> account) {
        this.all = all;
        this.has = has;
        this.end = end;
        this.account = account;
    }

    @Override
    public boolean next(Cells cells) throws IOException {
        if (++position >= end || !all.next(cells)) {
            return false;
        }
        if (!has.test(position)) {
            cells.begin(cells.line());
        }
        return true;
    }

    @Override
    public List<String> notes() {
        List<String> notes = new ArrayList<>(all.notes());
        notes.addAll(account);
        return notes;
    }

    @Override
    public List<String> leftOut() {
        return all.leftOut();
    }

    @Override
    public void close() throws IOException {
        all.close();
    }
}
