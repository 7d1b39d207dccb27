package io.filebus.format.fixed;

import static java.util.Objects.requireNonNullElse;

import io.filebus.format.Cells;
import io.filebus.layout.RecordType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Joins the records of a file that mixes several types into rows: one for each detail, with its headers' values. */
final class MixedRecords {
    /** Past this many trailers, each takes the place of the last. */
    private static final int MOST_TRAILERS = 10_000;

    private final List<RecordType> types;
    private final List<Field> fields;
    private final Cutter cutter;

    /** For each field, the index of its record type, or -1 if every detail has it. */
    private final int[] owners;

    /** For each type, its latest header record. */
    private final List<Cells> headers = new ArrayList<>();

    private final List<List<String>> trailers = new ArrayList<>();

    MixedRecords(List<RecordType> types, List<Field> fields, Cutter cutter) {
        List<String> names = types.stream().map(RecordType::name).toList();
        this.types = types;
        this.fields = fields;
        this.cutter = cutter;
        this.owners = fields.stream()
                .mapToInt(
                        field -> names.indexOf(requireNonNullElse(field.column().recordType(), "")))
                .toArray();
        types.forEach(type -> headers.add(new Cells()));
    }

    List<List<String>> trailers() {
        return trailers;
    }

    void read(Lines line, Cells cells) {
        int type = 0;
        while (type < types.size()
                && !line.has(
                        types.get(type).code(),
                        requireNonNullElse(types.get(type).start(), 1) - 1)) {
            type++;
        }
        if (type == types.size()) {
            cells.addAbsent();
            cells.fault("the record has none of the codes in format.recordTypes: "
                    + types.stream().map(RecordType::code).collect(Collectors.joining(", ")));
            return;
        }
        switch (types.get(type).role()) {
            case HEADER -> header(line, type);
            case DETAIL -> detail(line, type, cells);
            case TRAILER -> trailer(line, type, cells);
            case FILLER -> {}
        }
    }

    /** A header also ends those of the types listed after it, which lie within it. */
    private void header(Lines line, int type) {
        headers.subList(type, headers.size()).forEach(header -> header.begin(line.number()));
        for (int i = 0; i < owners.length; i++) {
            if (owners[i] == type) {
                cutter.cut(line, fields.get(i), headers.get(type));
            } else {
                headers.get(type).addAbsent();
            }
        }
    }

    private void detail(Lines line, int type, Cells cells) {
        for (int i = 0; i < owners.length; i++) {
            if (owners[i] == type || owners[i] < 0) {
                cutter.cut(line, fields.get(i), cells);
                continue;
            }
            Cells header = headers.get(owners[i]);
            if (header.size() == 0) {
                cells.addAbsent();
                continue;
            }
            cells.add(Cells.Kind.TEXT, header.chars(), header.start(i), header.end(i) - header.start(i));
            if (header.fault() != null) {
                cells.fault("in its header on line " + header.line() + ", " + header.fault());
            }
        }
    }

    /** A trailer that is cut off keeps its cells, and so is a bad row. */
    private void trailer(Lines line, int type, Cells cells) {
        for (int i = 0; i < owners.length; i++) {
            if (owners[i] == type) {
                cutter.cut(line, fields.get(i), cells);
            }
        }
        if (cells.fault() != null) {
            return;
        }
        if (trailers.size() == MOST_TRAILERS) {
            trailers.removeLast();
        }
        trailers.add(cells.texts().stream().map(String::strip).toList());
        cells.begin(line.number());
    }
}
