package io.filebus.layout;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.project.Documents;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            format.encoding          | `encoding`: `utf-9`                              |
            format.delimiter         | `type`: `json`, `delimiter`: `;`                 |
            format.delimiter         | `delimiter`: `'`, `quote`: `'`                   |
            format.quote             | `quote`: `ab`                                    |
            format.headerRow         | `headerRow`: 0                                   |
            format.headerRow         | `header`: false, `headerRow`: 2                  |
            format.decimalSeparator  | `decimalSeparator`: `;`                          |
            format.widthUnit         | `widthUnit`: `bytes`, `encoding`: `UTF-16`       |
            columns[1].name          |                 | }, {`name`: `a`
            columns[0].pattern       |                 | , `type`: `Date`, `pattern`: `YYYY-MM-dd`
            columns[0].pattern       |                 | , `type`: `Date`, `pattern`: `dd.mm.yyyy`
            columns[0].pattern       |                 | , `type`: `Time`, `pattern`: `hh:mm`
            columns[0].pattern       |                 | , `type`: `Date`, `pattern`: `dd bb`
            columns[0].pattern       |                 | , `type`: `String`, `pattern`: `[a-z]+`
            columns[0].pattern       |                 | , `type`: `Time`, `pattern`: `dd.MM.yyyy HH:mm`
            columns[0].pattern       |                 | , `type`: `DateTime`, `pattern`: `yyyyMMddHHXXX`
            columns[0].width         | `lineWidth`: 5  | , `start`: 4, `width`: 3
            columns[0].width         |                 | , `start`: 4
            columns[0].pad           |                 | , `type`: `Integer`, `pad`: `0`, `align`: `left`
            columns[0].recordType    |                 | , `recordType`: `batch`
            columns[0].type          |                 | , `origin`: `line`, `type`: `Date`
            columns[0].zone          |                 | , `type`: `Instant`, `zone`: `Mars`
            columns[0].min           |                 | , `type`: `Integer`, `min`: 1.5
            columns[0].regex         |                 | , `regex`: `(`
            """)
    void aProblemNamesItsKey(String field, String format, String column) {
        String json = "{`format`: {" + (format == null ? "" : format) + "}, `columns`: [{`name`: `a`"
                + (column == null ? "" : column) + "}]}";
        assertThat(Layouts.problems(Documents.read(json.replace('`', '"'), Layout.class)))
                .extracting(Layouts.Problem::field)
                .containsExactly(field);
    }
}
