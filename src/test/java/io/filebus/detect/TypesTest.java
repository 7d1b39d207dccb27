package io.filebus.detect;

import static io.filebus.detect.Detecting.columns;
import static io.filebus.detect.Detecting.detect;
import static io.filebus.detect.Detecting.settle;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.RefusedException;
import io.filebus.layout.Column;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypesTest {
    /** More rows than a sample has. */
    private static final int MANY = 120_000;

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            1|-2|30                                  => Integer
            000417|12                                => String
            1234567890123456789012                   => String
            9223372036854775807                      => Integer
            +48123456789|+48987654321                => String
            555 123 456|601 222 333                  => String
            2.50|7                                   => Decimal
            12.00|7.00                               => Decimal
            18.40-|−18.40|(18.40)                    => Decimal
            1,234.5|7                                => Decimal
            1.234,5|7                                => Decimal
            1 234,5|7                                => Decimal
            1,234,567|1,234                          => Integer
            1.5e3|2E-2                               => Decimal
            3E2|14E5|250                             => String
            3E2|1.25                                 => Decimal
            1.2345678E7|4                            => Integer
            +007|+12                                 => String
            +5|-3                                    => Integer
            11.25.40|12.31.10                        => String
            14.03.26|15.03.26                        => Date:dd.MM.yy
            31/12/21|31/12/22|31/12/23               => Date:dd/MM/yy
            1.5e-300|2                               => Double
            $1,234.50|$7.00                          => Decimal:$#,##0.00
            2,50 €|7,25 €                            => Decimal:#,##0.00 €
            2.5|2,5                                  => String
            1|NA|3                                   => Integer
            PL|NA|US                                 => String
            1|x|3                                    => String
            true|FALSE                               => Boolean
            NO|yes                                   => String
            2026-01-05|2026-02-30|2026-03-01         => Date
            03/04/2026|25/04/2026                    => Date:dd/MM/yyyy
            03/04/2026|04/25/2026                    => Date:MM/dd/yyyy
            25/04/2026|32/01/2026                    => Date:dd/MM/yyyy
            01/01/2026|02/02/2026                    => Date:dd/MM/yyyy
            03.04.2026                               => Date:dd.MM.yyyy
            2026/04/03                               => Date:yyyy/MM/dd
            3 Apr 2026|25 September 2026             => Date:d MMM yyyy
            Apr 3, 2026                              => Date:MMM d, yyyy
            03-APR-26                                => Date:d-MMM-yy
            3. April 2026|4. März 2026|5. Mai 2026   => Date:d. MMM yyyy
            1.2.10|2.0.11                            => String
            12-34-56|20-11-05                        => String
            2026-01-05|25.04.2026                    => String
            2026-01-05|2026-01-05 10:30              => DateTime
            4/25/2026 1:05 PM                        => DateTime:MM/dd/yyyy h:mm a
            25.04.2026 10:30|26.04.2026 10:30:15     => DateTime:d.M.yyyy H:mm[:ss]
            4/5/2026|4/25/2026 9:30|4/26/2026        => DateTime:M/d/yyyy[ H:mm]
            2026-01-05T10:30:00+01:00                => Instant
            10:30|23:59:59                           => Time
            10:30|25:30                              => String
            """)
    void takesTheNarrowestTypeThatReadsEveryValue(String values, String type) {
        assertThat(columns(settle("k;v\nx;" + values.replace("|", "\nx;") + "\n")))
                .isEqualTo("k:String v:" + type);
    }

    @Test
    void refusesWhatNoValueSettlesButStillDescribesIt() {
        assertThatThrownBy(() -> settle("k,due\nx,03/04/2026\n"))
                .isInstanceOf(RefusedException.class)
                .hasMessageContainingAll("Line 2", "03/04/2026", "due", "dd/MM/yyyy or MM/dd/yyyy");
        assertThatThrownBy(() -> settle("k;n\nx;7\ny;1,234\n"))
                .hasMessageContainingAll("Line 3", "1,234", "decimalSeparator");
        assertThatThrownBy(() -> settle("k;n\nx;1.234\n")).hasMessageContaining("decimalSeparator");
        assertThatThrownBy(() -> settle("k,d\nx,25/04/2026\ny,04/25/2026\n")).hasMessageContaining("pattern");
        Detection found = detect("k,due\nx,03/04/2026\n");
        assertThat(columns(found)).isEqualTo("k:String due:Date");
        assertThat(found.notes()).anyMatch(note -> note.contains("dd/MM/yyyy or MM/dd/yyyy"));
    }

    @Test
    void theLayoutOrAnotherColumnSettlesTheDecimalMark() {
        assertThat(columns(settle("k;n\nx;1,234\n", "{'format': {'decimalSeparator': '.'}}")))
                .endsWith("n:Integer");
        Detection found = settle("n;m\n1,234;2,5\n");
        assertThat(found.format().decimalSeparator()).isEqualTo(",");
        assertThat(columns(found)).isEqualTo("n:Decimal m:Decimal");
        assertThat(columns(settle("k,n\nx,1.234\n"))).endsWith("n:Decimal");
        assertThat(settle("n;m\n2.5;2,5\n").columns())
                .map(Column::decimalSeparator)
                .containsExactly(".", ",");
    }

    @Test
    void anotherColumnDoesNotOverruleAColumnsOwnHabits() {
        assertThat(settle("n;m\n1.200E+03;2,5\n").columns().getFirst().decimalSeparator())
                .isEqualTo(".");
        assertThatThrownBy(() -> settle("n;m\n2;2,5\n1,200;3,5\n")).hasMessageContainingAll("Line 3", "1,200");
    }

    @Test
    void theWholeFileSettlesWhatTheSampleCannot() {
        String text = "n;code;due;sum\n" + "1;2;03/04/2026;1,234\n".repeat(MANY) + "2.6;02;25/04/2026;1,5\n";
        assertThat(columns(detect(text))).isEqualTo("n:Integer code:Integer due:Date sum:Decimal");
        assertThat(columns(settle(text))).isEqualTo("n:Decimal code:String due:Date:dd/MM/yyyy sum:Decimal");
        assertThat(columns(settle(text, "{'columns': [{'name': 'due', 'type': 'Date'}]}")))
                .isEqualTo("due:Date:dd/MM/yyyy");
    }

    @Test
    void aGivenTypeIsKeptAndFoundByItsName() {
        Detection found = settle(
                " PRICE ,Qty,Day\n9,2,20260403\n9,NA,20260404\n9,2.6,20260405\n",
                "{'columns': [{'name': 'qty', 'type': 'Integer'}, {'name': 'price'}, {'name': 'on', 'source': 'day', 'type': 'Date'}]}");
        assertThat(columns(found)).isEqualTo("qty:Integer price:Integer on:Date:yyyyMMdd");
        assertThat(found.columns().getFirst().nullWords()).isNull();
    }

    @Test
    void saysWhyAColumnOfNumbersIsTextAndWhatIsReadAsNull() {
        Detection found = settle("a,b\n1,1\n2,n/a\nx,3\n");
        assertThat(found.columns().getLast().nullWords()).containsExactly("n/a");
        assertThat(String.join(" ", found.warnings())).contains("\"x\" on line 4", "\"n/a\" is read as no value");
    }

    @Test
    void jsonKeepsItsOwnKinds() {
        String json = "[{\"id\":\"12\",\"n\":1.234,\"big\":1234567890123456789012,\"on\":\"2026-01-05\",\"ok\":true}]";
        assertThat(columns(settle(json))).isEqualTo("id:String n:Decimal big:Decimal on:Date ok:Boolean");
    }
}
