package io.filebus.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            *.csv           | ORDERS.CSV     | true
            *.csv           | sub/a.csv      | true
            *.csv           | a.csv.bak      | false
            *.csv, *.txt    | a.txt          | true
            *.{csv,txt};x*  | a.txt          | true
            ŁÓDŹ_??.csv     | łódź_01.csv    | true
            a[0-9].csv      | a7.csv         | true
            a[!0-9].csv     | a7.csv         | false
            in/*.csv        | in/deep/a.csv  | false
            in/**/*.csv     | in/a.csv       | true
            (a)+.csv        | (a)+.csv       | true
            *               | a.csv.ok       | false
            *.ok            | a.ok           | true
            *               | a.csv.filepart | false
            """)
    void matchesMasks(String mask, String name, boolean taken) {
        assertThat(new Selection(mask, null, null, null).objection(name).isEmpty())
                .isEqualTo(taken);
    }

    @Test
    void aMarkerIsNoData() {
        var selection = new Selection("*", null, null, new Marker("${name}_END.txt"));

        assertThat(selection.objection("a_END.txt")).contains("A marker file.");
        assertThat(selection.objection("a.txt")).isEmpty();
    }

    @Test
    void anOpenBraceIsNamed() {
        assertThatThrownBy(() -> new Glob("*.{csv"))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("not closed");
    }
}
