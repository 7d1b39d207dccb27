package io.filebus.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.filebus.format.xlsx.Books;
import io.filebus.layout.FormatType;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A table as a report prints it, with titles, rules, pages, comments, subtotals and totals that a seed chooses. */
final class RandomReport {
    private enum Field {
        ID("Integer", 7),
        REGION("String", 16),
        FIRM("String", 20),
        DAY("Date", 16),
        QTY("Integer", 8),
        AMOUNT("Decimal", 16);

        final String type;
        final int width;

        Field(String type, int width) {
            this.type = type;
            this.width = width;
        }

        boolean isSummed() {
            return this == QTY || this == AMOUNT;
        }
    }

    private static final List<String> REGIONS = List.of("North", "South", "East", "West", "Islands");
    private static final List<String> FIRMS = List.of(
            "Acme", "Bolt Co", "Pins Ltd", "Total Energies", "Summit", "New Balance", "Page Group", "#4711", "Endesa");

    /** As {@link Read#rows} gives them. */
    final List<String> rows = new ArrayList<>();

    private final Random random;
    private final FormatType type;
    private final List<Field> fields = new ArrayList<>(List.of(Field.values()));

    /** A line of one text runs across the columns. */
    private final List<List<String>> lines = new ArrayList<>();

    private final String delimiter;
    private final boolean padded;
    private final boolean ruled;
    private final int labelCell;

    /** How a text file spells its amounts. */
    private final String spelling;

    RandomReport(long seed, FormatType type) {
        this.random = new Random(seed * 7919);
        this.type = type;
        this.delimiter = any(",", ";", "\t");
        this.padded = random.nextBoolean();
        this.ruled = random.nextInt(3) == 0;
        fields.removeIf(field -> field != Field.FIRM && field != Field.AMOUNT && random.nextInt(5) < 2);
        this.labelCell = random.nextBoolean() ? 0 : fields.indexOf(Field.FIRM);
        this.spelling = switch (type) {
            case CSV -> any("%s", "%s", "%s", "EUR %s", "%s zł", "$%s", "%s Euro");
            case FIXED -> any("%s", "%s", "$%s", "CHF%s");
            default -> "%s";
        };
        write();
    }

    byte[] bytes() throws IOException {
        if (type == FormatType.XLSX) {
            return Books.book(lines.stream()
                    .map(line -> Books.row(line.toArray(String[]::new)))
                    .collect(joining()));
        }
        return toString().getBytes(UTF_8);
    }

    /** With the names, types and widths of the columns. */
    String layout() {
        return fields.stream()
                .map(field -> "{`name`: `" + field + "`, `type`: `" + field.type + "`"
                        + (type == FormatType.FIXED ? ", `width`: " + field.width : "") + "}")
                .collect(joining(", ", "{`columns`: [", "]}"));
    }

    @Override
    public String toString() {
        return lines.stream().map(this::text).collect(joining("\n", "", "\n"));
    }

    private void write() {
        String title = any("", "", "Sales by region", "Umsatzbericht  Seite %d", "Deliveries 2026-03-14   Page %d");
        String subtotal = any("", "", "Subtotal", "%s total", "Total %s", "Zwischensumme", "Razem", unknownWord());
        boolean comments = random.nextInt(5) == 0;
        boolean gaps = random.nextBoolean();
        int pageRows = random.nextBoolean() ? Integer.MAX_VALUE : 4 + random.nextInt(8);
        for (int i = comments ? random.nextInt(70) : 0; i > 0; i--) {
            lines.add(List.of("# setting " + i + " is on"));
        }
        BigDecimal[] total = zeros();
        for (String region : REGIONS.subList(0, 2 + random.nextInt(3))) {
            BigDecimal[] sums = zeros();
            for (int left = 2 + random.nextInt(6); left > 0; left--) {
                if (rows.size() % pageRows == 0) {
                    page(title.formatted(1 + rows.size() / pageRows), gaps);
                }
                if (comments && random.nextInt(5) == 0) {
                    lines.add(List.of("# checked by hand"));
                }
                row(region, sums, total);
            }
            if (!subtotal.isEmpty()) {
                totals(subtotal.formatted(region), sums);
                blank(gaps);
            }
        }
        if (random.nextBoolean()) {
            totals(any("Total", "TOTAL:", "Summe", "Итого", "Total général"), total);
        }
        String remark = any("", "", "%d rows selected.", "End of report", "TRAILER %d", "Generated on 2026-03-15");
        if (!remark.isEmpty()) {
            blank(gaps);
            lines.add(List.of(remark.formatted(rows.size())));
        }
    }

    /** Only a row that also lacks something is more than one that happens to be a sum. */
    private String unknownWord() {
        return fields.stream().filter(field -> !field.isSummed()).count() > 1 ? "Gjithsej" : "";
    }

    private void page(String title, boolean gaps) {
        blank(gaps && !rows.isEmpty());
        if (!title.isEmpty()) {
            lines.add(List.of(title));
            blank(gaps);
        }
        lines.add(fields.stream().map(Field::name).toList());
        rule();
    }

    private void row(String region, BigDecimal[] sums, BigDecimal[] total) {
        List<String> cells = new ArrayList<>();
        for (Field field : fields) {
            String text = switch (field) {
                case ID -> Integer.toString(100 + rows.size());
                case REGION -> region;
                case FIRM -> FIRMS.get(random.nextInt(FIRMS.size()));
                case DAY -> LocalDate.of(2026, 3, 1 + random.nextInt(28)).toString();
                case QTY -> random.nextInt(12) == 0 ? "" : Integer.toString(1 + random.nextInt(40));
                case AMOUNT -> random.nextInt(900) + "." + random.nextInt(10) + (1 + random.nextInt(9));
            };
            if (field.isSummed() && !text.isEmpty()) {
                sums[cells.size()] = sums[cells.size()].add(new BigDecimal(text));
                total[cells.size()] = total[cells.size()].add(new BigDecimal(text));
            }
            cells.add(text);
        }
        rows.add(String.join("|", cells));
        lines.add(spelled(cells));
    }

    private void totals(String label, BigDecimal[] sums) {
        rule();
        int cell = label.length() >= fields.get(labelCell).width ? fields.indexOf(Field.FIRM) : labelCell;
        lines.add(spelled(IntStream.range(0, fields.size())
                .mapToObj(at -> at == cell ? label : fields.get(at).isSummed() ? sums[at].toPlainString() : "")
                .toList()));
    }

    private List<String> spelled(List<String> cells) {
        List<String> line = new ArrayList<>(cells);
        line.add(spelling.formatted(line.removeLast()));
        return line;
    }

    private void rule() {
        if (ruled) {
            lines.add(fields.stream().map(field -> "-".repeat(field.width - 1)).toList());
        }
    }

    private void blank(boolean wanted) {
        if (wanted) {
            lines.add(List.of(""));
        }
    }

    private String text(List<String> line) {
        if (type != FormatType.FIXED) {
            int missing = padded ? fields.size() - line.size() : 0;
            return String.join(delimiter, line) + String.join("", Collections.nCopies(missing, delimiter));
        }
        return line.size() == 1
                ? line.getFirst()
                : IntStream.range(0, line.size())
                        .mapToObj(at -> ("%" + (fields.get(at).isSummed() ? "" : "-") + fields.get(at).width + "s")
                                .formatted(line.get(at)))
                        .collect(joining());
    }

    private BigDecimal[] zeros() {
        var zeros = new BigDecimal[fields.size()];
        Arrays.fill(zeros, BigDecimal.ZERO);
        return zeros;
    }

    private String any(String... choices) {
        return choices[random.nextInt(choices.length)];
    }
}
