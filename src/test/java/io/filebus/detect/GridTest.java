package io.filebus.detect;

import static io.filebus.detect.Detecting.columns;
import static io.filebus.detect.Detecting.detect;
import static io.filebus.detect.Detecting.settle;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.layout.Format;
import io.filebus.layout.Format.WidthUnit;
import io.filebus.layout.FormatType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GridTest {
    /** A slash ends a line. The answer is headerRow, skipRows and footerRows. */
    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            sku,qty/A,1/B,2                                          => 1 0 0
            A,1/B,2                                                  => 0 0 0
            sku,qty                                                  => 1 0 0
            name,city/Ann,Oslo/Bo,Rome                               => 1 0 0
            Ann,Oslo/Bo,Rome/Cy,Oslo                                 => 0 0 0
            A-1,bolt/A-2,nut/A-3,washer                              => 0 0 0
            land,2025,2026/PL,5,7/DE,8,9                             => 1 0 0
            ,a,b/0,1,2/1,3,4                                         => 1 0 0
            A,n.a.,3/B,2,4/C,5,6                                     => 0 0 0
            sku,qty/#A,1/#B,2                                        => 1 0 0
            Stock report/sku,qty/A,1                                 => 2 0 0
            Stock report,,/,,/sku,qty,price/A,1,2.5                  => 3 0 0
            Stock/Exported 2026-01-05, by Ann//sku,qty,t/A,1,x/B,2,y => 4 0 0
            Account,4711/From,2026-01-05//sku,qty/A,1/B,2            => 4 0 0
            Staff list/name,city/Ann,Oslo/Bo,Rome                    => 2 0 0
            Stock report/A,1/B,2                                     => 0 1 0
            A,,/B,2,3/C,4,5                                          => 0 0 0
            name,city,qty/Ann,,/Bo,Rome,2                            => 1 0 0
            sku,qty/A,unknown/B,2/C,3/D,4                            => 1 0 0
            sku,mass,len/,kg,mm/A,1,2/B,3,4                          => 1 1 0
            sku,qty,price/,-,$/A,1,2/B,3,4                           => 1 1 0
            sku,qty,price/A,-,-/B,1,2/C,3,4                          => 1 0 0
            item1,item2/value1,value2/value3,value4                  => 1 0 0
            sku,mass/,(kg)/A,1/B,3                                   => 1 1 0
            ,Sales,/sku,Q1,Q2/A,1,2/B,3,4                            => 2 0 0
            sku,qty/A,1/B,2/Total,3                                  => 1 0 1
            id,t,sum/1,a,1.5/2,b,2.5/Razem,,4.0//Page 1 of 1         => 1 0 2
            t,qty,sum/a,1,2/b,2,2/c,4,5/,7,9                         => 1 0 1
            t,qty/a,1/b,2/c,3                                        => 1 0 0
            firm,land,qty/Shell,NL,1/BP,GB,2/Total,FR,9              => 1 0 0
            name,city,qty/Ann,Oslo,1/Bo,Rome,2/Cy Young,,            => 1 0 0
            id,t,qty/1,a,1/2,b,2/3,Wid                               => 1 0 0
            id,t,qty/1,a,1/2,b,2/TRAILER,2                           => 1 0 1
            sku,qty/A,1/B,2/Generated on 2026-01-05 by ERP           => 1 0 1
            """)
    void findsWhatIsNotData(String lines, String expected) {
        Detection found = detect(lines.replace('/', '\n') + "\n");
        Format format = found.format();
        int skipped = orZero(format.skipRows());
        int footer = orZero(format.footerRows());
        assertThat(orZero(format.headerRow()) + " " + skipped + " " + footer).isEqualTo(expected);
        if (orZero(format.headerRow()) > 1 || skipped + footer > 0) {
            assertThat(found.warnings()).anyMatch(note -> note.startsWith("Line "));
        }
    }

    @Test
    void refusesARowThatMayOrMayNotBeData() {
        assertThatThrownBy(() -> settle("firm,qty\nShell,1\nBP,2\nTotal,9\n"))
                .hasMessageContainingAll("Line 4", "footerRows");
        assertThatThrownBy(() -> settle("sku,net,tax\ncode,before,after\nA,1,2\nB,3,4\n"))
                .hasMessageContainingAll("Line 2", "second header row", "skipRows");
        assertThat(settle("firm,qty\nShell,1\nTotal,9\n", "{'format': {'footerRows': 0}}")
                        .warnings())
                .isEmpty();
    }

    @Test
    void totalsAtTheEndOfALongFileDoNotMakeAColumnText() {
        Detection found = settle("id,qty\n" + "7,2\n".repeat(100_000) + "Total,200000\n");
        assertThat(columns(found)).isEqualTo("id:Integer qty:Integer");
    }

    @Test
    void aBadFirstOrLastRowIsLeftForReadingToReject() {
        String layout = "{'columns': [{'name': 'id', 'type': 'Integer'}, {'name': 'qty', 'type': 'Integer'}]}";
        Format format = settle("id,qty\nx,y\n1,2\n3,4\nbad row\n", layout).format();
        assertThat(format.headerRow()).isEqualTo(1);
        assertThat(format.skipRows()).isNull();
        assertThat(format.footerRows()).isNull();
    }

    @Test
    void namesAreDistinctAndATrailingSeparatorIsNoColumn() {
        assertThat(Names.of(List.of("qty", " Qty", "", "qty_2", "field3")))
                .containsExactly("qty", "Qty_3", "field3_2", "qty_2", "field3");
        assertThat(columns(settle("sku;qty;\nA;1;\n"))).isEqualTo("sku:String qty:Integer");
        assertThat(columns(settle("A;2,50;\nB;7,25;\n"))).isEqualTo("field1:String field2:Decimal");
    }

    @Test
    void findsFixedWidthsUnderATitle() {
        Detection found = settle("""
                Stock of the northern plant in January

                SKU   NAME              PRICE DUE
                ----- ---------------- ------ ----------
                A1    Hex bolt           2,50 2026-01-05
                A22   Nut              117,25 2026-01-06
                A333  Big flat washer    0,10 2026-01-07
                """);
        assertThat(found.format().type()).isEqualTo(FormatType.FIXED);
        assertThat(columns(found)).isEqualTo("SKU:String NAME:String PRICE:Decimal DUE:Date");
        assertThat(found.format().headerRow()).isEqualTo(3);
        assertThat(found.format().skipRows()).isEqualTo(1);
    }

    @Test
    void aLateLongValueMovesABoundary() {
        String text = "A1  bolt          2\nA2  nut          17\n".repeat(2000) + "A3  long washers  5\n";
        assertThat(settle(text).columns().get(1).width()).isGreaterThanOrEqualTo(12);
        assertThat(settle(text).columns()).hasSize(3);
    }

    @Test
    void findsWidthsThatCountBytes() {
        assertThat(detect("JOÃO    12\nANA      34\nJOSÉ    56\n").format().widthUnit())
                .isEqualTo(WidthUnit.BYTES);
        assertThat(detect("JOÃO     12\nANA      34\nJOSÉ     56\n").format().widthUnit())
                .isNull();
    }

    private static int orZero(Integer number) {
        return number == null ? 0 : number;
    }
}
