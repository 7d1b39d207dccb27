package io.filebus.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.ColumnType;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A type that was detected or learned gives way to that of the column which the values are loaded into. */
class TargetTypeTest {
    private static final ReadSettings NONE = Read.settings("{}");

    private static String csv(String value) {
        return "name;v\nx;" + value + "\n";
    }

    private static ReadSettings into(ReadSettings settings, ColumnType type, boolean chosen) {
        return settings.withTargetTypes(column -> column.name().equals("v") ? new TargetType(type, chosen) : null);
    }

    private static ReadSettings after(String value, ReadSettings settings) throws IOException {
        return settings.withLearned(Read.of(csv(value), settings).reading().learned());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            10         | DECIMAL   | 10.50                | 10.50
            10         | DECIMAL   | 10,50                | 10.50
            10         | DOUBLE    | -Infinity            | -Infinity
            12         | INTEGER   | 01                   | 1
            1.5        | INTEGER   | 07                   | 7
            ''         | DECIMAL   | 1.234,50             | 1234.50
            ''         | DATE      | 31.03.2026           | 2026-03-31
            ''         | INSTANT   | 31.03.2026 10:30     | 2026-03-31T10:30:00
            ''         | INSTANT   | 2026-03-31 10:30+02  | 2026-03-31T08:30:00Z
            20260330   | DATE      | 20260331             | 2026-03-31
            103000     | TIME      | 091500               | 09:15:00
            30.03.2026 | DATE_TIME | 31.03.2026 10:30     | 2026-03-31T10:30:00
            2026-03-30 | INSTANT   | 2026-03-31 10:30     | 2026-03-31T10:30:00
            1          | BOOLEAN   | N                    | false
            """)
    void aLaterValueThatTheTargetTakesIsRead(String first, ColumnType target, String later, String value)
            throws IOException {
        ReadSettings settings = into(NONE, target, true);
        assertThat(Read.of(csv(later), after(first, settings)).cleanRows()).containsExactly("x|" + value);

        Read learnedWithout = Read.of(csv(later), into(after(first, NONE), target, true));
        assertThat(learnedWithout.cleanRows()).containsExactly("x|" + value);
        assertThat(Read.of(csv(later), NONE.asReadWith(learnedWithout.reading().layout()))
                        .cleanRows())
                .containsExactly("x|" + value);
    }

    @Test
    void nothingIsLostOnTheWay() throws IOException {
        ReadSettings decimal = into(after("10", NONE), ColumnType.DECIMAL, true);
        assertThatThrownBy(() -> Read.of(csv("4.00638E+12"), decimal)).hasMessageContaining("rounded");
        assertThatThrownBy(() -> Read.of(csv("1,250"), decimal)).hasMessageContaining("decimalSeparator");
        ReadSettings whole = into(after("10", NONE), ColumnType.INTEGER, true);
        assertThatThrownBy(() -> Read.of(csv("31E4"), whole)).hasMessageContaining("code");
        ReadSettings binary = into(after("10", NONE), ColumnType.DOUBLE, true);
        assertThat(Read.of(csv("0.12345678901234567891"), binary).faults()).hasSize(1);
    }

    @Test
    void aColumnThatMayHaveBeenCreatedForTheTypeExcusesNoZeros() throws IOException {
        ReadSettings settings = after("10", into(NONE, ColumnType.DECIMAL, false));
        assertThat(Read.of(csv("10.50"), settings).cleanRows()).containsExactly("x|10.50");
        assertThatThrownBy(() -> Read.of(csv("010"), settings)).hasMessageContaining("leading zeros");

        assertThatThrownBy(() -> Read.of(csv("00417"), into(NONE, ColumnType.INTEGER, false)))
                .hasMessageContaining("leading zeros");
        assertThatThrownBy(() -> Read.of(csv("00417"), after("", into(NONE, ColumnType.INTEGER, false))))
                .hasMessageContaining("leading zeros");

        ReadSettings months = after("02", into(after("01", NONE), ColumnType.INTEGER, false));
        assertThat(Read.of(csv("03"), months).cleanRows()).containsExactly("x|3");
    }

    @Test
    void aStatedTypeStays() throws IOException {
        String layout = "{`columns`: [{`name`: `v`, `type`: `Integer`, `detected`: %s}]}";
        assertThat(Read.of(csv("10.50"), into(Read.settings(layout.formatted(false)), ColumnType.DECIMAL, true))
                        .faults())
                .hasSize(1);
        assertThat(Read.of(csv("10.50"), into(Read.settings(layout.formatted(true)), ColumnType.DECIMAL, true))
                        .cleanRows())
                .containsExactly("10.50");
    }
}
