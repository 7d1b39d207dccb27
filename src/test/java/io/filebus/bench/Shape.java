package io.filebus.bench;

import io.filebus.bus.ColumnType;
import io.filebus.bus.Values;
import java.io.BufferedWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table of generated rows, and how the file that Filebus gets is spelled. The baseline always loads the same values
 * from plain UTF-8 CSV.
 */
record Shape(String name, int rows, List<Field> fields, Dialect dialect) {
    /** A column with its SQL type, its width in a fixed-width file, and its value for a row's number. */
    record Field(String name, ColumnType type, String sql, int width, BiFunction<Integer, Random, Object> value) {}

    enum Dialect {
        PLAIN,
        EUROPEAN,
        WINDOWS_1250,
        UTF_16,
        FIXED,
        SOME_BAD
    }

    private static final List<String> PEOPLE =
            List.of("Zoë Müller", "Iñigo Peña", "Tom Reed", "Agnès Lefèvre", "Søren Åberg", "Emma Jones");
    private static final List<String> POLES = List.of("Łucja Wrona", "Józef Żak", "Paweł Dąb", "Anna Nowak");
    private static final List<String> TOWNS = List.of("Málaga", "Ghent", "Köln", "Porto", "Reykjavík", "New York");
    private static final List<String> WORDS =
            List.of("keep", "dry", "back", "door", "café", "pallet", "express", "returned");
    private static final DateTimeFormatter DAY_FIRST = DateTimeFormatter.ofPattern("dd.MM.yyyy");
    private static final Field ID = new Field("id", ColumnType.INTEGER, "bigint", 10, (row, random) -> row);

    /** Twelve typed columns, about 120 bytes a row; one note in twenty needs quotes. */
    static Shape orders(String name, int rows, Dialect dialect) {
        List<String> people = dialect == Dialect.WINDOWS_1250 ? POLES : PEOPLE;
        return new Shape(
                name,
                rows,
                List.of(
                        ID,
                        new Field(
                                "customer_id",
                                ColumnType.INTEGER,
                                "int",
                                8,
                                (row, random) -> 1 + random.nextInt(500_000)),
                        new Field("qty", ColumnType.INTEGER, "int", 5, (row, random) -> 1 + random.nextInt(200)),
                        new Field(
                                "price",
                                ColumnType.DECIMAL,
                                "numeric(10,2)",
                                10,
                                (row, random) -> BigDecimal.valueOf(random.nextInt(100_000), 2)),
                        new Field(
                                "amount",
                                ColumnType.DECIMAL,
                                "numeric(14,2)",
                                12,
                                (row, random) -> BigDecimal.valueOf(random.nextInt(20_000_000), 2)),
                        new Field(
                                "order_date",
                                ColumnType.DATE,
                                "date",
                                10,
                                (row, random) -> moment(random).toLocalDate()),
                        new Field("created_at", ColumnType.DATE_TIME, "timestamp", 19, (row, random) -> moment(random)),
                        new Field("active", ColumnType.BOOLEAN, "boolean", 5, (row, random) -> random.nextInt(5) > 0),
                        text("sku", 10, random -> "SKU-" + (100_000 + random.nextInt(50_000))),
                        text("name", 24, random -> pick(people, random)),
                        text("city", 12, random -> pick(TOWNS, random)),
                        text(
                                "note",
                                30,
                                random -> pick(WORDS, random) + separator(random, dialect) + pick(WORDS, random) + " "
                                        + random.nextInt(10_000))),
                dialect);
    }

    static Shape narrow(int rows) {
        return new Shape(
                "3 columns",
                rows,
                orders("", 0, Dialect.PLAIN).fields().stream()
                        .filter(field -> Set.of("id", "price", "sku").contains(field.name()))
                        .toList(),
                Dialect.PLAIN);
    }

    static Shape wide(int rows) {
        List<Field> twelve = orders("", 0, Dialect.PLAIN).fields();
        return new Shape(
                "300 columns",
                rows,
                IntStream.range(0, 300)
                        .mapToObj(at -> {
                            Field field = twelve.get(at % twelve.size());
                            return new Field(
                                    at == 0 ? "id" : field.name() + at, field.type(), field.sql(), 0, field.value());
                        })
                        .toList(),
                Dialect.PLAIN);
    }

    static Shape longText(int rows) {
        Field essay = text(
                "essay",
                0,
                random -> Stream.generate(() -> pick(WORDS, random) + separator(random, Dialect.PLAIN))
                                .limit(250)
                                .collect(Collectors.joining())
                        + "end");
        return new Shape("long quoted text", rows, List.of(ID, essay), Dialect.PLAIN);
    }

    static Shape sparse(int rows) {
        return new Shape(
                "four in five null",
                rows,
                orders("", 0, Dialect.PLAIN).fields().stream()
                        .map(field -> field.equals(ID)
                                ? field
                                : new Field(
                                        field.name(),
                                        field.type(),
                                        field.sql(),
                                        0,
                                        (row, random) -> random.nextInt(5) > 0
                                                ? null
                                                : field.value().apply(row, random)))
                        .toList(),
                Dialect.PLAIN);
    }

    private static Field text(String name, int width, Function<Random, String> value) {
        return new Field(name, ColumnType.STRING, "varchar", width, (row, random) -> value.apply(random));
    }

    private static String pick(List<String> words, Random random) {
        return words.get(random.nextInt(words.size()));
    }

    private static String separator(Random random, Dialect dialect) {
        return switch (random.nextInt(100)) {
            case 0, 1, 2 -> ", ";
            case 3 -> dialect == Dialect.FIXED ? " " : "\n";
            case 4 -> " \"x\" ";
            default -> " ";
        };
    }

    private static LocalDateTime moment(Random random) {
        return LocalDateTime.of(2020, 1, 1, 0, 0).plusSeconds(random.nextInt(190_000_000));
    }

    int goodRows() {
        return dialect == Dialect.SOME_BAD ? rows - rows / 20 : rows;
    }

    String tableColumns() {
        return fields.stream().map(field -> field.name() + " " + field.sql()).collect(Collectors.joining(", "));
    }

    /** The settings of an {@code inputFile} that reads it. */
    String layout() {
        String format = switch (dialect) {
            case PLAIN, SOME_BAD -> "'type':'csv'";
            case EUROPEAN -> "'type':'csv','delimiter':';','decimalSeparator':','";
            case WINDOWS_1250 -> "'type':'csv','encoding':'windows-1250'";
            case UTF_16 -> "'type':'csv','encoding':'UTF-16'";
            case FIXED -> "'type':'fixed','encoding':'ISO-8859-1','header':false";
        };
        List<String> columns = new ArrayList<>();
        int start = 1;
        for (Field field : fields) {
            String place = dialect == Dialect.FIXED ? ",'start':" + start + ",'width':" + field.width() : "";
            String pattern =
                    dialect == Dialect.EUROPEAN && field.type() == ColumnType.DATE ? ",'pattern':'dd.MM.yyyy'" : "";
            columns.add("{'name':'" + field.name() + "','type':'" + field.type().word() + "'" + place + pattern + "}");
            start += field.width();
        }
        return "'format':{" + format + "},'columns':" + columns
                + (dialect == Dialect.SOME_BAD ? ",'maxRejects':" + rows : "");
    }

    /** Writes the rows from {@code firstId} on, spelled in the given dialect. */
    Path write(Path file, Dialect spelling, int firstId) throws IOException {
        Charset charset = Charset.forName(
                switch (spelling) {
                    case WINDOWS_1250 -> "windows-1250";
                    case UTF_16 -> "UTF-16";
                    case FIXED -> "ISO-8859-1";
                    default -> "UTF-8";
                });
        String delimiter = spelling == Dialect.FIXED ? "" : spelling == Dialect.EUROPEAN ? ";" : ",";
        var random = new Random(firstId);
        try (BufferedWriter out = Files.newBufferedWriter(file, charset)) {
            if (spelling != Dialect.FIXED) {
                out.write(fields.stream().map(Field::name).collect(Collectors.joining(delimiter, "", "\n")));
            }
            for (int row = firstId; row < firstId + rows; row++) {
                for (Field field : fields) {
                    String cell = cell(field, field.value().apply(row, random), spelling);
                    out.write(
                            field.name().equals("id")
                                    ? cell
                                    : delimiter
                                            + (spelling == Dialect.SOME_BAD
                                                            && row % 20 == 0
                                                            && field.name().equals("qty")
                                                    ? "n/a"
                                                    : cell));
                }
                out.write('\n');
            }
        }
        return file;
    }

    private static String cell(Field field, Object value, Dialect spelling) {
        String text = switch (value) {
            case null -> "";
            case BigDecimal number
            when spelling == Dialect.EUROPEAN -> number.toPlainString().replace('.', ',');
            case LocalDate day when spelling == Dialect.EUROPEAN -> DAY_FIRST.format(day);
            default -> Values.text(value);
        };
        if (spelling == Dialect.FIXED) {
            String padding = " ".repeat(field.width() - text.length());
            return value instanceof Number ? padding + text : text + padding;
        }
        boolean quoted = value instanceof String && (text.contains(",") || text.contains("\n") || text.contains("\""));
        return quoted ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }
}
