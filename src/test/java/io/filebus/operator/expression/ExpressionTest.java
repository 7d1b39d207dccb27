package io.filebus.operator.expression;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.bus.Block;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Values;
import io.filebus.operator.Rig;
import io.filebus.project.BadValue;
import io.filebus.project.Parameters;
import java.math.BigDecimal;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Scale;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpressionTest {
    private static final Block ROW = Rig.block(
            "qty Integer, price Decimal, ratio Double, name String, due Date, at DateTime, none Integer, size Integer, Unit price Decimal, ilość Integer",
            "3|19.90|0.5|Zoë 😀x|2026-01-31|2026-01-31T23:30||7|1.5|2");
    private static final Parameters PARAMETERS = Parameters.bind(Rig.project("""
            {'operators': [], 'parameters': [{'name': 'qty', 'type': 'Integer', 'default': 100},
              {'name': 'since', 'type': 'DateTime', 'default': '2026-01-31'}, {'name': 'unset', 'type': 'String'},
              {'name': 'ids', 'type': 'ArrayInteger', 'default': [3, 4]}]}"""), Map.of());

    private static Term compile(String source) {
        return Expression.parse(source).compile(ROW.columns(), PARAMETERS);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            qty * price => Decimal 59.70
            0.1 + 0.20 => Decimal 0.30
            12345678901234567.89 * 10 => Decimal 123456789012345678.90
            010 + 1 => Integer 11
            1 + 2 * -qty % 4 => Integer -1
            7 / 2 => Decimal 3.5
            100 / 0.5 => Decimal 200
            2 / 3 => Decimal 0.6666666666666666666666666666666667
            ratio * qty => Double 1.5
            size + `Unit price` + ilość => Decimal 10.5
            ${qty} - qty => Integer 97
            qty==${qty} => Boolean false
            price == 19.9 AND ratio == 0.5 => Boolean true
            none + 1 => Integer null
            none > 1 => Boolean null
            not (none > 1) => Boolean null
            none > 1 || true => Boolean true
            none > 1 && false => Boolean false
            none != 1 && none == null => Boolean true
            none ?? price => Decimal 19.90
            none ?: 4 => Integer 4
            qty > 5 ? 1 / 0:round(price) => Decimal 20
            if(none > 1, 'a', null) => String null
            max(none, qty, 2.5) => Decimal 3
            empty(unset) => Boolean true
            qty =~ ids && size !~ [1, qty] && size(ids) == 2 => Boolean true
            name =~ 'Z\\pL+ .x' && name =^ 'Zo' && name !$ 'y' => Boolean true
            'it''s ' + qty + "\\n" => String it's 3\\n
            concat(qty, none, '-', due) => String 3-2026-01-31
            length(name) => Integer 6
            upper(substring(name, 3, 3)) => String Ë 😀
            left(name, 2) + right(name, 2) + position(name, 'x') => String Zo😀x6
            padLeft(text(qty), 4, '0') => String 0003
            splitPart('a--b--c', '--', 2) => String b
            replace('a.b.c', '.', '$') => String a$b$c
            replaceAll('ab12', '([a-z]+)(\\d+)', '$2$1') => String 12ab
            extract('inv-0042.csv', '-(\\d+)') => String 0042
            round(2.345, 2) + roundEven(2.345, 2) => Decimal 4.69
            floor(-2.5) + round(1250, -2) => Decimal 1297
            integer('12') + abs(-qty) => Integer 15
            addMonths(due, 1) => Date 2026-02-28
            daysBetween(due, date(2026, 3, 1)) => Integer 29
            due >= since && at > '2026-01-31 23:00' && due < '2026-02-01' => Boolean true
            date('5 feb 2026', 'd MMM yyyy') => Date 2026-02-05
            date('05.02.98', 'dd.MM.yy') => Date 1998-02-05
            instant('2026-07-03 10:00 EST', 'yyyy-MM-dd HH:mm z') => Instant 2026-07-03T15:00:00Z
            date(at) => Date 2026-01-31
            format(due, 'yyyyMM') + hour(at) => String 20260123
            instant(at, 'Europe/Warsaw') => Instant 2026-01-31T22:30:00Z
            instant('31.01.2026 08:00', 'dd.MM.yyyy HH:mm') => Instant 2026-01-31T08:00:00Z
            instant('31.01.2026 08:00+02', 'dd.MM.yyyy HH:mmX') => Instant 2026-01-31T06:00:00Z
            file() + ':' + line() => String a.csv:2
            """)
    void worksOut(String source, String expected) {
        Term term = compile(source);

        Object value = term.value(ROW, 0);

        assertThat(term.word() + " " + (value == null ? null : Values.text(value)))
                .isEqualTo(expected);
        assertThat(value == null || term.type().valueClass().isInstance(value)).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            qty = 3 => compare with ==
            qty + => near +
            qty price => near price
            'open => never closed
            qtty > 1 => no column or parameter "qtty"
            ${price} => no parameter "price"
            uper(name) => no function uper
            upper(qty) => expected upper(String), found upper(Integer)
            name > 3 => String and Integer do not go together
            name * 2 => needs numbers
            qty && true => expected a condition
            due > '31.01.2026' => expected a date
            ids + 1 => a list can stand only
            name =~ '(' => cannot use "("
            name =~ name => must be text in quotes
            name =~ '((a{1000}){1000}){1000}' => too large
            name.getClass() => unexpected .
            new('java.io.File', '/') => no function new
            while (true) {} => unexpected {
            name[qty] => out of order
            qty << 2 => out of order
            qty // 2 => unexpected /
            """)
    void isRefusedOnSave(String source, String reason) {
        assertThatThrownBy(() -> compile(source)).isInstanceOf(BadValue.class).hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '§', textBlock = """
            price / (qty - 3) => division by zero
            qty % 0 => division by zero
            ratio / 0 => not a finite number
            9223372036854775807 + qty => too large for an Integer
            integer(price) => expected a whole number
            date('30.02.2026', 'dd.MM.yyyy') => date failed
            date('05.02.55', 'dd.MM.yy') => firstYear
            instant('2026-07-03 10:00 IST', 'yyyy-MM-dd HH:mm z') => only one meaning
            padLeft(name, 2000000000, ' ') => more than
            1e999 * 1e999 * qty => more than 1000 digits
            """)
    void makesABadRow(String source, String reason) {
        Term term = compile(source);

        assertThatThrownBy(() -> term.value(ROW, 0))
                .isInstanceOf(BadValue.class)
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @ValueSource(strings = {"(", "-", "1+", "abs(", "true?1:"})
    void refusesEndlessNesting(String opening) {
        for (int depth : new int[] {450, 1990, 100_000}) {
            assertThatThrownBy(() -> compile(opening.repeat(depth) + "1")).isInstanceOf(BadValue.class);
        }
    }

    @Test
    void matchesWithoutBacktracking() {
        assertThat(compile("padLeft('!', 5000, 'a') =~ '(a+)+(a*)*b'").value(ROW, 0))
                .isEqualTo(false);
    }

    @Property(tries = 200, seed = "1")
    void keepsEveryDigit(@ForAll @Scale(9) BigDecimal a, @ForAll @Scale(3) BigDecimal b) {
        Term term = compile("%1$s * %2$s - %1$s".formatted(a.toPlainString(), b.toPlainString()));

        assertThat((BigDecimal) term.as(ColumnType.DECIMAL).value(ROW, 0))
                .isEqualByComparingTo(a.multiply(b).subtract(a));
    }

    @Property(tries = 3000, seed = "1")
    void givesAValueOrAReasonForAnyText(
            @ForAll
                    @StringLength(max = 9)
                    @Chars({
                        '1', '.', '(', ')', '[', ']', ',', '+', '-', '!', '?', ':', '=', '~', '<', '>', '\'', ' ', '*'
                    })
                    String source) {
        try {
            Term term = compile(source);
            Object value = term.value(ROW, 0);
            assertThat(value == null || term.type().valueClass().isInstance(value))
                    .isTrue();
        } catch (BadValue e) {
            assertThat(e.reason()).isNotBlank();
        }
    }
}
