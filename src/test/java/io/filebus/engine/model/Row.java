package io.filebus.engine.model;

import io.filebus.bus.Block;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A record of a file or a row of an output, as text. */
record Row(String id, String kind, String qty) {
    static final String HEADER = "id,kind,qty";

    static Row parse(String line) {
        String[] cells = line.split(",", -1);
        return new Row(cells[0], cells[1], cells[2]);
    }

    static List<Row> of(Block block) {
        return IntStream.range(0, block.size())
                .mapToObj(row -> new Row("", "", "").with(block.texts(row)))
                .toList();
    }

    /** With some cells changed, by their columns. */
    Row with(Map<String, String> cells) {
        return new Row(cells.getOrDefault("id", id), cells.getOrDefault("kind", kind), cells.getOrDefault("qty", qty));
    }

    long quantity() {
        return Long.parseLong(qty);
    }

    @Override
    public String toString() {
        return id + "," + kind + "," + qty;
    }
}
