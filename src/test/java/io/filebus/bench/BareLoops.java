package io.filebus.bench;

import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.StringArrayHandler;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.xml.stream.XMLStreamReader;
import org.apache.poi.openxml4j.opc.OPCPackage;
import org.apache.poi.openxml4j.opc.PackageAccess;
import org.apache.poi.ss.usermodel.Comment;
import org.apache.poi.ss.usermodel.DataFormatter;
import org.apache.poi.util.XMLHelper;
import org.apache.poi.xssf.eventusermodel.ReadOnlySharedStringsTable;
import org.apache.poi.xssf.eventusermodel.XSSFReader;
import org.apache.poi.xssf.eventusermodel.XSSFSheetXMLHandler;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;
import org.jsoup.parser.StreamParser;
import org.openjdk.jmh.infra.Blackhole;
import org.xml.sax.InputSource;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/** What a programmer who knows {@link Orders} would write: no paths, limits or checks. Each loop gives its count of rows. */
final class BareLoops {
    private static final int LAST = Orders.NAMES.size() - 1;
    private static final LocalDateTime SERIAL_ZERO = LocalDateTime.of(1899, 12, 30, 0, 0);

    private record Line(
            long customer,
            LocalDate day,
            LocalDateTime created,
            String name,
            String city,
            long qty,
            BigDecimal price,
            BigDecimal amount,
            boolean active,
            String sku,
            String note,
            long id) {}

    private final Blackhole sink;
    private final Map<String, Integer> places = new HashMap<>();
    private final String[] texts = new String[Orders.NAMES.size()];
    private int rows;

    BareLoops(Blackhole sink) {
        this.sink = sink;
        Orders.NAMES.forEach(name -> places.put(name, places.size()));
    }

    int fastCsv(Path file) throws IOException {
        try (var csv = CsvReader.builder().build(StringArrayHandler.of(), file)) {
            for (String[] fields : csv) {
                for (int place = 0; place <= LAST; place++) {
                    take(place, fields[place]);
                }
            }
        }
        return rows;
    }

    int slices(Path file) throws IOException {
        try (var in = Files.newBufferedReader(file)) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                for (int place = 0, at = 0; place <= LAST; at += Orders.WIDTHS[place++]) {
                    take(place, line.substring(at, at + Orders.WIDTHS[place]).trim());
                }
            }
        }
        return rows;
    }

    int jackson(Path file) {
        try (JsonParser json = new JsonFactory().createParser(ObjectReadContext.empty(), file)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token.isScalarValue()) {
                    take(places.get(json.currentName()), json.getString());
                }
            }
        }
        return rows;
    }

    int aalto(Path file) throws Exception {
        try (InputStream in = Files.newInputStream(file)) {
            for (XMLStreamReader xml = new InputFactoryImpl().createXMLStreamReader(in); xml.hasNext(); ) {
                Integer place = xml.next() == START_ELEMENT ? places.get(xml.getLocalName()) : null;
                if (place != null) {
                    take(place, xml.getElementText());
                }
            }
        }
        return rows;
    }

    int jsoup(Path file) throws IOException {
        try (var page = new StreamParser(Parser.htmlParser()).parse(Files.newBufferedReader(file), "")) {
            for (Element row = page.selectNext("tr"); row != null; row = page.selectNext("tr")) {
                for (int place = 0; place <= LAST; place++) {
                    take(place, row.child(place).text());
                }
                if (row.previousSibling() != null) {
                    row.previousSibling().remove();
                }
                row.remove();
            }
        }
        return rows;
    }

    int aaltoOnXmlSpreadsheet(Path file) throws Exception {
        try (InputStream in = Files.newInputStream(file)) {
            int cells = 0;
            for (XMLStreamReader xml = new InputFactoryImpl().createXMLStreamReader(in); xml.hasNext(); ) {
                if (xml.next() == START_ELEMENT && xml.getLocalName().equals("Data")) {
                    take(cells++ % texts.length, xml.getElementText());
                }
            }
        }
        return rows;
    }

    int aaltoOnSheet(Path file) throws Exception {
        try (OPCPackage pack = OPCPackage.open(file.toFile(), PackageAccess.READ)) {
            var book = new XSSFReader(pack);
            List<String> strings = new ArrayList<>();
            for (var xml = new InputFactoryImpl().createXMLStreamReader(book.getSharedStringsData()); xml.hasNext(); ) {
                if (xml.next() == START_ELEMENT && xml.getLocalName().equals("t")) {
                    strings.add(xml.getElementText());
                }
            }
            int place = 0;
            boolean shared = false;
            for (var xml = new InputFactoryImpl()
                            .createXMLStreamReader(book.getSheetsData().next());
                    xml.hasNext(); ) {
                int event = xml.next();
                if (event == START_ELEMENT && xml.getLocalName().equals("c")) {
                    place = xml.getAttributeValue(null, "r").charAt(0) - 'A';
                    shared = "s".equals(xml.getAttributeValue(null, "t"));
                } else if (event == START_ELEMENT && xml.getLocalName().equals("v")) {
                    texts[place] = shared ? strings.get(Integer.parseInt(xml.getElementText())) : xml.getElementText();
                } else if (event == END_ELEMENT && xml.getLocalName().equals("row") && !isHeader()) {
                    give(serial(texts[1]).toLocalDate(), serial(texts[2]));
                }
            }
        }
        return rows;
    }

    int poiSax(Path file) throws Exception {
        var handler = new XSSFSheetXMLHandler.SheetContentsHandler() {
            @Override
            public void startRow(int row) {}

            @Override
            public void cell(String reference, String text, Comment comment) {
                take(reference.charAt(0) - 'A', text);
            }

            @Override
            public void endRow(int row) {}
        };
        try (OPCPackage pack = OPCPackage.open(file.toFile(), PackageAccess.READ)) {
            var book = new XSSFReader(pack);
            var sax = XMLHelper.newXMLReader();
            sax.setContentHandler(new XSSFSheetXMLHandler(
                    book.getStylesTable(),
                    new ReadOnlySharedStringsTable(pack),
                    handler,
                    new DataFormatter(Locale.ROOT),
                    false));
            sax.parse(new InputSource(book.getSheetsData().next()));
        }
        return rows;
    }

    private boolean isHeader() {
        return rows == 0 && texts[0].equals(Orders.NAMES.getFirst());
    }

    private void take(int place, String text) {
        texts[place] = text;
        if (place == LAST && !isHeader()) {
            String time = texts[2];
            give(day(texts[1]), day(time).atTime(digits(time, 11, 13), digits(time, 14, 16), digits(time, 17, 19)));
        }
    }

    private void give(LocalDate day, LocalDateTime created) {
        rows++;
        sink.consume(new Line(
                whole(texts[0]),
                day,
                created,
                texts[3],
                texts[4],
                whole(texts[5]),
                new BigDecimal(texts[6]),
                new BigDecimal(texts[7]),
                texts[8].equals("1") || Boolean.parseBoolean(texts[8]),
                texts[9],
                texts[10],
                whole(texts[LAST])));
    }

    /** POI stores a whole number as 12.0. */
    private static long whole(String text) {
        return Long.parseLong(text, 0, text.endsWith(".0") ? text.length() - 2 : text.length(), 10);
    }

    private static LocalDateTime serial(String text) {
        return SERIAL_ZERO.plusSeconds(Math.round(Double.parseDouble(text) * 86_400));
    }

    private static LocalDate day(String text) {
        return LocalDate.of(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10));
    }

    private static int digits(String text, int from, int to) {
        return Integer.parseInt(text, from, to, 10);
    }
}
