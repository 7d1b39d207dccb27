package io.filebus.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.folder.Glob;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MasksTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a.CSV         | a.CSV b.csv a.csv.ok b.done c.tmp d.part ~$e.xlsx .f.swp a.md5 processed | *.csv
            a.txt         | a.txt b.csv c.csv d.xml | *.txt;*.csv;*.xml
            ORDERS0131    | ORDERS0131 ORDERS0201   | ORDERS*
            20260131      | 20260131                | [0-9]*
            stock.001     | stock.001 stock.002     | *.[0-9][0-9][0-9]
            *             | *                       | ?
            a.c;*         | a.c;*                   | *.c??
            """)
    void suggestsTheDataExtensionsAndNeverEverything(String chosen, String names, String mask) {
        assertThat(Masks.suggest(chosen, List.of(names.split(" ")))).isEqualTo(mask);
        assertThat(new Glob(mask).matches(chosen)).isTrue();
    }
}
