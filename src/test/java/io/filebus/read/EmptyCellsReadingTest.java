package io.filebus.read;

import static io.filebus.read.ReportReadingTest.read;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A row with empty cells is no title, header, remark or cut line. In the tables, a slash ends a line. */
class EmptyCellsReadingTest {
    @Test
    void aShortRowAfterAnEmptyOneIsDataWhereAnEarlierRowWasAsShort() throws IOException {
        assertThat(read("name,zone,qty/Ann,N,1/Bo,,/Cy,N,2/,,/Di Young,,/Ed,S,3/Flo,S,4", "{}")
                        .cleanRows())
                .containsExactly("Ann|N|1", "Bo||", "Cy|N|2", "Di Young||", "Ed|S|3", "Flo|S|4");
    }

    @Test
    void aTableWhoseRowsMostlyLackTheirNumberIsRead() throws IOException {
        assertThat(read("no,t,due/" + "K-1,a,/".repeat(16) + "K-2,,/K-3,c,5", "{}")
                        .cleanRows())
                .hasSize(18)
                .endsWith("K-2||", "K-3|c|5");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 16, 17, 18})
    void aFixedWidthRowWithOnlyItsFirstCellIsNoTitleOrRemark(int place) throws IOException {
        List<String> lines = new ArrayList<>(Collections.nCopies(20, "4711  Hex bolt  12.50"));
        lines.set(place, "4712");
        Read read = read("no    item        due/" + String.join("/", lines), "{}");
        assertThat(read.names()).containsExactly("no", "item", "due");
        assertThat(read.cleanRows()).hasSize(20).element(place).isEqualTo("4712||");
    }

    @Test
    void aShortFirstRowMayCrossTheGapsBetweenOtherWords() throws IOException {
        String row = "/2   Call back after 3 pm. Ask for Bo.  12.50";
        Read read = read("no  note                               due/1   Created by import" + row.repeat(9), "{}");
        assertThat(read.cleanRows()).hasSize(10).startsWith("1|Created by import|");
    }

    @Test
    void aNumberThatIsCutOffInTheFirstRowIsABadRow() throws IOException {
        Read first = read("no      due  note/A1   152.85  paid/A2    -8.35/A3     4.72  open", "{}");
        ReadSettings next = Read.settings("{}").withLearned(first.reading().learned());
        assertThat(Read.of("no      due  note\nA2    -8.3\nA1   152.85  paid\n", next)
                        .rejects())
                .singleElement()
                .returns(2L, reject -> reject.line());
    }

    @Test
    void aLineMayEndWithARightAlignedNumberBeforeAnEmptyColumn() throws IOException {
        String lines = "no      due  note/A1   152.85  paid/A2    -8.35/A3     4.72  open/A4   160.95  paid";
        Read read = read(lines, "{}");
        assertThat(read.cleanRows()).containsExactly("A1|152.85|paid", "A2|-8.35|", "A3|4.72|open", "A4|160.95|paid");
        ReadSettings next = Read.settings("{}").withLearned(read.reading().learned());
        for (String cut : List.of("A2    -8.3", "A2    -8.3\nA3     4.72  open\n")) {
            assertThat(Read.of("no      due  note\nA1   152.85  paid\n" + cut, next)
                            .rejects())
                    .singleElement()
                    .returns(3L, reject -> reject.line());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
        2026-03-01;;2026-03-25/2026-03-02;4.35;2026-03-17/2026-03-03;1.50;2026-03-18 => 2026-03-01||2026-03-25
        K-1000;;paid/K-1001;66.56;Ann Young/K-1002;1.50;Bo Li                        => K-1000||paid
        """)
    void aFirstRowThatLacksItsNumberIsNoHeader(String lines, String first) throws IOException {
        assertThat(read(lines, "{}").cleanRows()).hasSize(3).startsWith(first);
    }
}
