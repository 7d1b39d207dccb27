package io.filebus.engine.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Makes up what senders write. Keys and kinds are few, so that files often meet. */
record Contents(Dice dice) {
    private static final int KEYS = 12;

    Content fresh(boolean zipped) {
        boolean flawed = dice.oneIn(2);
        return zipped
                ? new Content(List.of(rows(dice.between(1, 3), flawed), rows(dice.between(1, 3), flawed)), true, false)
                : Content.csv(rows(dice.oneIn(30) ? 0 : dice.between(1, 5), flawed), dice.oneIn(6));
    }

    /** The same file with its bad values mended, and now and then another value or a row less. */
    Content corrected(Content content) {
        List<List<Row>> entries = content.entries().stream()
                .map(rows -> rows.stream()
                        .filter(row -> !dice.oneIn(8))
                        .map(row -> dice.oneIn(4) || !looksGood(row) ? new Row(row.id(), kind(), qty()) : row)
                        .toList())
                .toList();
        return new Content(entries, content.zipped(), false);
    }

    /** A last line that was cut off gets another digit. */
    Content grown(Content content) {
        List<Row> rows = new ArrayList<>(content.entries().getLast());
        if (content.cutOff() && !rows.isEmpty()) {
            Row last = rows.removeLast();
            rows.add(last.with(Map.of("qty", (last.qty().equals("0") ? "0x" : last.qty() + dice.between(1, 9)))));
        }
        rows.addAll(rows(dice.between(1, 3), dice.oneIn(4)));
        return content.zipped()
                ? new Content(List.of(content.entries().getFirst(), rows), true, false)
                : Content.csv(rows, dice.oneIn(6));
    }

    /** What a person types for a reject: mostly what mends it, but also nothing, another key or another mistake. */
    Map<String, String> correction(Row row) {
        Map<String, String> cells = new TreeMap<>();
        if (!dice.oneIn(6)) {
            if (looksGood(row) || dice.oneIn(5)) {
                cells.put("id", String.valueOf(dice.between(1, 2 * KEYS)));
            }
            if (row.kind().length() > 1 || dice.oneIn(5)) {
                cells.put("kind", kind());
            }
            if (!looksGood(row)) {
                cells.put("qty", dice.oneIn(12) ? "typo" : qty());
            }
        }
        return cells;
    }

    private static boolean looksGood(Row row) {
        return row.kind().length() == 1 && row.qty().matches("-?[1-9]\\d*");
    }

    private List<Row> rows(int count, boolean flawed) {
        List<Row> rows = new ArrayList<>();
        while (rows.size() < count) {
            var row = new Row(String.valueOf(dice.between(1, KEYS)), kind(), qty());
            if (flawed && dice.oneIn(3)) {
                rows.add(spoiled(row, rows));
            } else if (rows.stream().noneMatch(other -> other.id().equals(row.id()))) {
                rows.add(row);
            }
        }
        return rows;
    }

    /** Bad for the reader, for an operator, for a narrow table, or for {@code unique}. */
    private Row spoiled(Row row, List<Row> before) {
        String usedKey = dice.pickIfAny(before).orElse(row).id();
        return row.with(dice.pick(List.of(
                Map.of("qty", "x"),
                Map.of("qty", "-"),
                Map.of("qty", "x", "id", usedKey),
                Map.of("qty", "0"),
                Map.of("kind", "toolong"),
                Map.of("id", usedKey),
                Map.of("id", usedKey))));
    }

    private String kind() {
        return dice.pick(List.of("a", "b", "c"));
    }

    private String qty() {
        return String.valueOf(dice.between(1, 99));
    }
}
