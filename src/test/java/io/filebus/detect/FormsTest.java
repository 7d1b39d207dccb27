package io.filebus.detect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;

import io.filebus.bus.Portion;
import io.filebus.layout.Layout;
import io.filebus.read.ReadSettings;
import io.filebus.read.Reading;
import io.filebus.read.Readings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Files as people save them, read with no layout at all. */
class FormsTest {
    private static final String HEADER = "sku;qty;sum;due\n";
    private static final String CLEAN =
            HEADER + "#A 1;2;1234.5;2026-04-03\nNA;7;-18.4;2026-04-25\nC:\\new;1;0.5;2026-12-01\n";

    @TempDir
    Path folder;

    static Stream<Named<String>> forms() {
        return Stream.of(
                named("clean", CLEAN),
                named("CR", CLEAN.replace('\n', '\r')),
                named("mixed line ends", CLEAN.replaceFirst("\n", "\r\n").replace("03\n", "03\r")),
                named("no last line end", CLEAN.strip()),
                named("end-of-file mark", CLEAN.replace("\n", "\r\n") + "\u001a"),
                named("empty rows", "\n" + CLEAN.replace("\n", "\n\n  \n;;;\n")),
                named("trailing separator", CLEAN.replace("\n", ";\n")),
                named("space after separators", CLEAN.replace(";", ", ")),
                named("all quoted", CLEAN.replaceAll("[^;\n]+", "\"$0\"")),
                named(
                        "quoted after spaces",
                        CLEAN.replaceAll("[^;\n]+", "\"$0\"").replace(";", ", ")),
                named("tabs", CLEAN.replace(';', '\t')),
                named("declared separator", "sep=;\n" + CLEAN),
                named("title and export lines", "Orders, April\nExported;2026-05-01\n\n" + CLEAN),
                named("thousands commas", CLEAN.replace("1234.5", "1,234.5")),
                named("thousands points", CLEAN.replace('.', ',').replace("1234", "1.234")),
                named("thousands spaces", CLEAN.replace('.', ',').replace("1234", "1 234")),
                named("exponents", CLEAN.replace("1234.5", "1.2345E+03")),
                named("minus behind", CLEAN.replace("-18.4", "18.4-")),
                named("brackets", CLEAN.replace("-18.4", "(18.4)")),
                named("dates with dots", CLEAN.replaceAll("(2026)-(..)-(..)", "$3.$2.$1")),
                named("dates with slashes", CLEAN.replaceAll("(2026)-(..)-(..)", "$2/$3/$1")),
                named(
                        "month names",
                        CLEAN.replaceAll("2026-04-(..)", "$1 Apr 2026").replace("2026-12-01", "1 Dec 2026")),
                named("totals", CLEAN + "Total;10;1216.6;\n"),
                named("units", CLEAN.replace(HEADER, HEADER + ";pcs;EUR;\n")),
                named("two-row header", "Item;Figures;;\n" + CLEAN));
    }

    @ParameterizedTest
    @MethodSource("forms")
    void givesTheRowsOfTheCleanFile(String text) throws IOException {
        assertThat(read(text))
                .containsExactly(
                        "[#A 1, 2, 1234.5, 2026-04-03]", "[NA, 7, -18.4, 2026-04-25]", "[C:\\new, 1, 0.5, 2026-12-01]");
    }

    @Test
    void readsWhatLooksLikeSomethingElse() throws IOException {
        assertThat(read("A;2,50\nB;7,25\n")).containsExactly("[A, 2.50]", "[B, 7.25]");
        assertThat(read("a\n\"x\u001ay\"\nz\n")).containsExactly("[x\u001ay]", "[z]");
        assertThat(read("order\n000417\n")).containsExactly("[000417]");
    }

    @Test
    void anImpossibleDayIsABadRow() throws IOException {
        assertThat(read("due\n2026-02-28\n2026-02-30\n")).containsExactly("[2026-02-28]", "bad line 3");
    }

    private List<String> read(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("ORDERS.JSON"), text);
        List<String> rows = new ArrayList<>();
        try (Reading reading = Readings.open(file, ReadSettings.of(Layout.UNKNOWN, Instant.EPOCH))) {
            for (Portion portion = reading.next(); portion != null; portion = reading.next()) {
                portion.block().rows().forEach(row -> rows.add(row.toString()));
                portion.rejects().forEach(reject -> rows.add("bad line " + reject.line()));
            }
        }
        return rows;
    }
}
