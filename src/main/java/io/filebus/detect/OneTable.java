package io.filebus.detect;

import io.filebus.format.Cells;
import io.filebus.format.RecordReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The records of one table among several. Those above it are given as blank, so that each keeps its position. */
final class OneTable implements RecordReader {
    private final RecordReader all;
    private final Tables.Span span;
    private long position;

    OneTable(RecordReader all, Tables.Span span) {
        this.all = all;
        this.span = span;
    }

    @Override
    public boolean next(Cells cells) throws IOException {
        if (++position >= span.to() || !all.next(cells)) {
            return false;
        }
        if (position < span.from()) {
            cells.begin(cells.line());
        }
        return true;
    }

    @Override
    public List<String> notes() {
        List<String> notes = new ArrayList<>(all.notes());
        if (span.number() > 1 || span.to() < Long.MAX_VALUE) {
            notes.add("Only table " + span.number() + ", with its header on line " + span.headerLine()
                    + ", is read, as format.table says.");
        }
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
