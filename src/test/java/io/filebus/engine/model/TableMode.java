package io.filebus.engine.model;

import java.util.List;
import java.util.function.Predicate;

/** What each mode of a table does with a file's rows. The key is the column {@code id}. */
enum TableMode {
    APPEND("append", false),
    REPLACE("replace", false),
    UPSERT("upsert", true),
    SKIP_DUPLICATES("skipDuplicates", true);

    final String word;
    final boolean keyed;

    TableMode(String word, boolean keyed) {
        this.word = word;
        this.keyed = keyed;
    }

    void load(List<Row> table, List<Row> rows) {
        if (this == REPLACE) {
            table.clear();
        }
        for (Row row : rows) {
            Predicate<Row> sameKey = other -> other.id().equals(row.id());
            if (this == UPSERT) {
                table.removeIf(sameKey);
            }
            if (this != SKIP_DUPLICATES || table.stream().noneMatch(sameKey)) {
                table.add(row);
            }
        }
    }
}
