package io.filebus.detect;

import java.util.List;

/** Keeps lines that start with {@code #} from hiding the table under or among them. */
final class Comments {
    private static final int LONGEST_HEADING = 3;

    private Comments() {}

    /** The first rows of a file, without those that can be neither its header nor its data. */
    static List<Row> without(List<Row> rows) {
        List<Row> others = rows.stream().filter(row -> !isWorded(row)).toList();
        if (others.size() == rows.size()) {
            return rows;
        }
        Body body = Body.of(others);
        if (body.filled() < 2 && body.typed() == 0) {
            return rows;
        }
        Row first = others.stream().filter(body::isWide).findFirst().orElse(others.getFirst());
        boolean headed = body.labels(first) > body.values(first) && !Headings.areUnits(first, body);
        return rows.stream()
                .filter(row -> !isWorded(row)
                        || (row.size() == body.size()
                                && body.isWide(row)
                                && (body.hasValue(row) || (!headed && hasHeadings(row)))))
                .toList();
    }

    private static boolean isWorded(Row row) {
        String first = row.text(0);
        return first.equals("#")
                ? row.filled() == 1
                : Remarks.startsComment(first) || (first.startsWith("#") && row.filled() == 1 && first.contains(" "));
    }

    private static boolean hasHeadings(Row row) {
        return row.words().stream().allMatch(text -> text.split(" +").length <= LONGEST_HEADING);
    }
}
