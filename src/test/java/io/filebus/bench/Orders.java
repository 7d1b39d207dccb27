package io.filebus.bench;

import io.filebus.bus.Values;
import io.filebus.layout.ColumnBuilder;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.poi.ss.usermodel.Cell;
import org.apache.poi.ss.usermodel.CellStyle;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;
import org.apache.poi.xssf.streaming.SXSSFWorkbook;

/** The same order lines in each format. In XML and JSON an order's five fields come before its five items. */
final class Orders {
    static final int ROWS = 50_000;
    static final List<String> NAMES = List.of(
            "customer", "day", "created", "name", "city", "qty", "price", "amount", "active", "sku", "note", "id");

    /** A file holds the rows so many times, which makes the sample that detection reads a small part of it. */
    static final int COPIES = 6;

    static final int[] WIDTHS = {8, 10, 19, 24, 12, 5, 10, 12, 5, 10, 30, 10};

    private static final int ORDER_FIELDS = 5;
    private static final int ITEMS = 5;
    private static final List<String> WORDS =
            List.of("Łucja Wrona", "Tom Reed", "Málaga", "Ghent", "back door", "keep dry");

    private static final String XML_SPREADSHEET = "<Workbook xmlns='urn:schemas-microsoft-com:office:spreadsheet'>"
            + "<Worksheet Name='Orders'><Table>%s</Table></Worksheet></Workbook>";

    private Orders() {}

    static void check(int rows) {
        if (rows != ROWS * COPIES) {
            throw new IllegalStateException("Read " + rows + " rows of " + ROWS * COPIES);
        }
    }

    static Path write(FormatType type) throws IOException {
        Path file = Files.createTempFile("orders", "." + type.word());
        List<List<Object>> rows = IntStream.range(0, ROWS).mapToObj(Orders::row).toList();
        if (type == FormatType.XLSX) {
            writeWorkbook(rows, file);
            return file;
        }
        try (Writer out = Files.newBufferedWriter(file)) {
            switch (type) {
                case CSV, FIXED -> {
                    String lines = rows.stream().map(row -> flat(type, row)).collect(Collectors.joining());
                    out.write(type == FormatType.CSV ? String.join(",", NAMES) + "\n" : "");
                    for (int copy = 0; copy < COPIES; copy++) {
                        out.write(lines);
                    }
                }
                case HTML ->
                    tabulate(
                            rows,
                            out,
                            "<table>%s</table>",
                            "<tr>%s</tr>",
                            value -> "<td>" + Values.text(value) + "</td>");
                case SPREADSHEETML -> tabulate(rows, out, XML_SPREADSHEET, "<Row>%s</Row>", Orders::typedCell);
                case JSONL -> {
                    for (int number = 0; number < ROWS * COPIES; number++) {
                        out.write("{" + fields(type, rows.get(number % ROWS), 0, NAMES.size()) + "}\n");
                    }
                }
                case JSON -> nest(type, rows, out, "{\"orders\":[%s]}", "{%s,\"items\":[%s]}", "{%s}", ",\n");
                default ->
                    nest(
                            type,
                            rows,
                            out,
                            "<orders>%s</orders>",
                            "<order>%s<items>%s</items></order>",
                            "<item>%s</item>",
                            "\n");
            }
        }
        return file;
    }

    static Layout fixedLayout() {
        return new Layout(
                Format.UNKNOWN.withType(FormatType.FIXED).withHeader(false),
                IntStream.range(0, WIDTHS.length)
                        .mapToObj(i -> ColumnBuilder.builder()
                                .name(NAMES.get(i))
                                .width(WIDTHS[i])
                                .build())
                        .toList());
    }

    private static String flat(FormatType type, List<Object> row) {
        return IntStream.range(0, row.size())
                .mapToObj(i -> {
                    String width = (row.get(i) instanceof Number ? "" : "-") + WIDTHS[i];
                    return String.format("%" + (type == FormatType.CSV ? "" : width) + "s", Values.text(row.get(i)));
                })
                .collect(Collectors.joining(type == FormatType.CSV ? "," : "", "", "\n"));
    }

    private static List<Object> row(int number) {
        var order = new Random(number / ITEMS * 7919L);
        var item = new Random(number * 104_729L);
        LocalDateTime created = LocalDateTime.of(2020, 1, 1, 0, 0).plusSeconds(order.nextInt(200_000_000));
        int qty = 1 + item.nextInt(200);
        BigDecimal price = BigDecimal.valueOf(item.nextInt(100_000), 2);
        return List.of(
                order.nextInt(50_000),
                created.toLocalDate(),
                created,
                word(order),
                word(order),
                qty,
                price,
                price.multiply(BigDecimal.valueOf(qty)),
                item.nextBoolean(),
                "P-" + item.nextInt(50_000),
                word(item) + " " + item.nextInt(9999),
                number);
    }

    private static String word(Random random) {
        return WORDS.get(random.nextInt(WORDS.size()));
    }

    private static void tabulate(
            List<List<Object>> rows, Writer out, String all, String row, Function<Object, String> cell)
            throws IOException {
        Function<List<?>, String> line =
                values -> row.formatted(values.stream().map(cell).collect(Collectors.joining())) + "\n";
        String lines = rows.stream().map(line).collect(Collectors.joining());
        out.write(all.substring(0, all.indexOf("%s")) + line.apply(NAMES));
        for (int copy = 0; copy < COPIES; copy++) {
            out.write(lines);
        }
        out.write(all.substring(all.indexOf("%s") + 2));
    }

    private static String typedCell(Object value) {
        String type = value instanceof Number ? "Number" : value instanceof Temporal ? "DateTime" : "String";
        return "<Cell><Data Type='" + type + "'>" + Values.text(value) + "</Data></Cell>";
    }

    private static void nest(
            FormatType type, List<List<Object>> rows, Writer out, String all, String order, String item, String between)
            throws IOException {
        List<String> orders = new ArrayList<>();
        for (int first = 0; first < ROWS; first += ITEMS) {
            String items = rows.subList(first, first + ITEMS).stream()
                    .map(row -> item.formatted(fields(type, row, ORDER_FIELDS, NAMES.size())))
                    .collect(Collectors.joining(between));
            orders.add(order.formatted(fields(type, rows.get(first), 0, ORDER_FIELDS), items));
        }
        String copy = String.join(between, orders);
        out.write(all.substring(0, all.indexOf("%s")) + copy);
        for (int more = 1; more < COPIES; more++) {
            out.append(between).append(copy);
        }
        out.write(all.substring(all.indexOf("%s") + 2));
    }

    private static String fields(FormatType type, List<Object> row, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(field -> {
                    Object value = row.get(field);
                    String name = NAMES.get(field);
                    String quote = value instanceof Number || value instanceof Boolean ? "" : "\"";
                    return type == FormatType.XML
                            ? "<" + name + ">" + Values.text(value) + "</" + name + ">"
                            : "\"" + name + "\":" + quote + Values.text(value) + quote;
                })
                .collect(Collectors.joining(type == FormatType.XML ? "" : ","));
    }

    /** With shared strings, as a spreadsheet saves it. */
    private static void writeWorkbook(List<List<Object>> rows, Path file) throws IOException {
        try (var book = new SXSSFWorkbook(null, 100, false, true);
                var out = Files.newOutputStream(file)) {
            CellStyle day = book.createCellStyle();
            day.setDataFormat(book.createDataFormat().getFormat("yyyy-mm-dd"));
            CellStyle moment = book.createCellStyle();
            moment.setDataFormat(book.createDataFormat().getFormat("yyyy-mm-dd hh:mm:ss"));
            Sheet sheet = book.createSheet();
            for (int number = 0; number <= ROWS * COPIES; number++) {
                Row row = sheet.createRow(number);
                for (Object value : number == 0 ? NAMES : rows.get((number - 1) % ROWS)) {
                    Cell cell = row.createCell(row.getPhysicalNumberOfCells());
                    switch (value) {
                        case Number amount -> cell.setCellValue(amount.doubleValue());
                        case Boolean flag -> cell.setCellValue(flag);
                        case LocalDate date -> {
                            cell.setCellValue(date);
                            cell.setCellStyle(day);
                        }
                        case LocalDateTime time -> {
                            cell.setCellValue(time);
                            cell.setCellStyle(moment);
                        }
                        default -> cell.setCellValue(value.toString());
                    }
                }
            }
            book.write(out);
        }
    }
}
