package io.filebus.format.xlsx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.bus.RefusedException;
import io.filebus.layout.Format;
import io.filebus.read.Writing;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.poi.ss.usermodel.DataFormatter;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.junit.jupiter.api.Test;

class XlsxWriterTest {
    /** Each cell as another reader shows it, after its type. A sheet has four rows here. */
    private static List<String> shown(ColumnType type, Object... values) throws IOException {
        var out = new ByteArrayOutputStream();
        List<BusColumn> columns = List.of(new BusColumn("v", type));
        try (var writer = new XlsxWriter(out, Format.UNKNOWN, Writing.underTheirNames(Format.UNKNOWN, columns), 4)) {
            writer.write(
                    Block.of(columns, "", 1, Arrays.stream(values).map(List::of).toList()));
        }
        List<String> shown = new ArrayList<>();
        try (var book = new XSSFWorkbook(new ByteArrayInputStream(out.toByteArray()))) {
            var formatter = new DataFormatter(Locale.ROOT);
            book.forEach(sheet -> sheet.forEach(
                    row -> shown.add(row.getCell(0).getCellType() + " " + formatter.formatCellValue(row.getCell(0)))));
        }
        return shown;
    }

    @Test
    void textStaysText() throws IOException {
        assertThat(shown(ColumnType.STRING, "=1+1", "007", "a\u0001_x0041_"))
                .endsWith("STRING =1+1", "STRING 007", "STRING a\u0001_x0041_");
    }

    @Test
    void whatASpreadsheetWouldChangeIsText() throws IOException {
        assertThat(shown(ColumnType.INTEGER, 5901234123457L, 1234567890123456789L))
                .endsWith("NUMERIC 5901234123457", "STRING 1234567890123456789");
        assertThat(shown(ColumnType.DECIMAL, new BigDecimal("2.50"), new BigDecimal("12345678901234567.89")))
                .endsWith("NUMERIC 2.50", "STRING 12345678901234567.89");
        assertThat(shown(ColumnType.DATE, LocalDate.of(2026, 2, 3), LocalDate.of(1899, 1, 1)))
                .endsWith("NUMERIC 2026-02-03", "STRING 1899-01-01");
    }

    @Test
    void aFullSheetGoesOnUnderAnotherHeader() throws IOException {
        assertThat(shown(ColumnType.INTEGER, 1L, 2L, 3L, 4L))
                .containsExactly("STRING v", "NUMERIC 1", "NUMERIC 2", "NUMERIC 3", "STRING v", "NUMERIC 4");
    }

    @Test
    void textTooLongForACellIsKnownBeforehand() {
        assertThat(XlsxWriter.misfit("x".repeat(32_767))).isNull();
        assertThat(XlsxWriter.misfit("x".repeat(32_768))).contains("32767");
        assertThatThrownBy(() -> shown(ColumnType.STRING, "x".repeat(32_768))).isInstanceOf(RefusedException.class);
    }
}
