package io.filebus.bus;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConversionTest {
    private static final String BAD = "bad";

    private static String read(ColumnType type, Spelling spelling, String text) {
        var vector = new Vector(type, 1);
        if (!new Conversion(type, spelling).read(text, vector, 0)) {
            return BAD;
        }
        return vector.isNull(0) ? null : Values.text(vector.get(0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            DECIMAL | . | 18.40-                   | -18.40
            DECIMAL | . | −18.40                   | -18.40
            DECIMAL | . | (18.40)                  | -18.40
            DECIMAL | . | +.5                      | 0.5
            DECIMAL | . | 1,234.5                  | 1234.5
            DECIMAL | , | 1.234,5                  | 1234.5
            DECIMAL | , | 1 234 567,5              | 1234567.5
            DECIMAL | . | 1'234.5                  | 1234.5
            DECIMAL | . | 12,34,567                | 1234567
            DECIMAL | . | 1.25E+3                  | 1250
            DECIMAL | , | 1,25e-2                  | 0.0125
            DECIMAL | . | 12345678901234567890.123 | 12345678901234567890.123
            DECIMAL | . | 1,23                     | bad
            DECIMAL | . | 0,123                    | bad
            DECIMAL | . | 1234,567                 | bad
            DECIMAL | . | 1,234 567                | bad
            DECIMAL | , | 1.5                      | bad
            DECIMAL | . | 1.2.3                    | bad
            DECIMAL | . | -1-                      | bad
            DECIMAL | . | (-1)                     | bad
            DECIMAL | . | -                        | bad
            DECIMAL | . | .                        | bad
            DECIMAL | . | 1e                       | bad
            DECIMAL | . | 1e999999999              | bad
            DECIMAL | . | NaN                      | bad
            INTEGER | . | -9223372036854775808     | -9223372036854775808
            INTEGER | . | 9223372036854775808      | bad
            INTEGER | . | 12.00                    | 12
            INTEGER | . | 1.2E3                    | 1200
            INTEGER | . | 2.6                      | bad
            INTEGER | . | 1.000                    | bad
            INTEGER | , | 1.000                    | 1000
            DOUBLE  | . | 0.1                      | 0.1
            DOUBLE  | . | -Infinity                | -Infinity
            DOUBLE  | . | 1e400                    | bad
            DOUBLE  | . | 1e-400                   | bad
            DOUBLE  | . | 1d                       | bad
            """)
    void numbers(ColumnType type, String mark, String text, String expected) {
        Spelling spelling = Spelling.PLAIN.withDecimalMark(mark).withThousandsMarks(Spelling.ALL_MARKS);
        assertThat(read(type, spelling, text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            DATE      |                     | 2024-02-29                     | 2024-02-29
            DATE      |                     | 2026-02-30                     | bad
            DATE      |                     | 1900-02-29                     | bad
            DATE      |                     | 2026-01-02T10:00:00            | bad
            DATE      | dd/MM/yyyy          | 3/4/2026                       | 2026-04-03
            DATE      | dd/MM/yyyy          | 32/01/2026                     | bad
            DATE      | dd/MM/yyyy          | 03/04/26                       | bad
            DATE      | yyyyMMdd            | 20260403                       | 2026-04-03
            DATE      | yyyyMMdd            | 2026043                        | bad
            DATE      | dd-MMM-yy           | 03-APR-69                      | 1969-04-03
            DATE      | EEE dd-MMM-yy       | Fri 03-APR-98                  | 1998-04-03
            DATE      | MMM d, yyyy         | Sept. 3, 2026                  | 2026-09-03
            DATE      | yyyyDDD             | 2026032                        | 2026-02-01
            DATE      | EEE, d MMM yyyy     | Mon, 3 Apr 2026                | bad
            DATE      | dd.MM.yyyy HH:mm    | 03.04.2026 00:00               | 2026-04-03
            DATE      | dd.MM.yyyy HH:mm    | 03.04.2026 00:01               | bad
            TIME      |                     | 4:14                           | 04:14:00
            TIME      |                     | 24:00:00                       | bad
            TIME      |                     | 10:00:00.1234567891            | bad
            TIME      | h:mm a              | 12:05 AM                       | 00:05:00
            TIME      | h:mm a              | 13:05 PM                       | bad
            DATE_TIME |                     | 2026-04-03 10:00:00.25         | 2026-04-03T10:00:00.25
            DATE_TIME |                     | 2026-04-03                     | 2026-04-03T00:00:00
            DATE_TIME |                     | 2026-04-03T10:00:00Z           | bad
            DATE_TIME | dd.MM.yyyy HH:mm    | 03.04.2026 25:00               | bad
            INSTANT   |                     | 2026-04-03T10:00:00+02:00      | 2026-04-03T08:00:00Z
            INSTANT   |                     | 2026-04-03T10:00:00            | bad
            INSTANT   | dd.MM.yyyy HH:mm Z  | 03.04.2026 10:00 -0130         | 2026-04-03T11:30:00Z
            INSTANT   | dd.MM.yyyy HH:mm VV | 03.04.2026 10:00 Europe/Warsaw | 2026-04-03T08:00:00Z
            INSTANT   | dd.MM.yyyy HH:mm z  | 03.07.2026 10:00 EST           | 2026-07-03T15:00:00Z
            INSTANT   | dd.MM.yyyy HH:mm z  | 03.07.2026 10:00 CEST          | 2026-07-03T08:00:00Z
            INSTANT   | dd.MM.yyyy HH:mm z  | 03.07.2026 10:00 UTC           | 2026-07-03T10:00:00Z
            INSTANT   | dd.MM.yyyy HH:mm z  | 03.07.2026 10:00 GMT           | 2026-07-03T10:00:00Z
            INSTANT   | dd.MM.yyyy HH:mm z  | 03.07.2026 10:00 GMT+02:00     | 2026-07-03T08:00:00Z
            INSTANT   | dd.MM.yyyy HH:mm z  | 03.07.2026 10:00 +02:00        | 2026-07-03T08:00:00Z
            INSTANT   | dd.MM.yyyy HH:mm z  | 03.07.2026 10:00 Europe/Warsaw | 2026-07-03T08:00:00Z
            INSTANT   | dd.MM.yyyy HH:mm z  | 03.07.2026 10:00 IST           | bad
            INSTANT   | dd.MM.yyyy HH:mm z  | 03.07.2026 10:00 BST           | bad
            INSTANT   | d.M.yyyy H:mm zzzz  | 3.7.2026 9:00 Japan Standard Time | 2026-07-03T00:00:00Z
            INSTANT   | yyyyMMddHHmm'Z'     | 202604031000Z                  | 2026-04-03T10:00:00Z
            DECIMAL   | $#,##0.00           | -$12.50                        | -12.50
            DECIMAL   | 0.00 zł             | 12.50 zł                       | 12.50
            DECIMAL   | $#,##0.00           | $ (12.50)                      | -12.50
            DECIMAL   | $#,##0.00           | $ -                            | 0
            DECIMAL   | $#,##0.00           | $                              | bad
            DECIMAL   | $#,##0.00           | $12$                           | bad
            DECIMAL   | $#,##0.00           | €12                            | bad
            DECIMAL   | $#,##0.00           | ($12                           | bad
            DECIMAL   | $0.00;($0.00)       | ($12.50)                       | -12.50
            DECIMAL   | 0.00 m2             | 12.5 m2                        | 12.5
            INTEGER   | ID-0                | ID-12                          | 12
            DECIMAL   | 0.00 CR;0.00 DR     | dr 12.50                       | -12.50
            DECIMAL   | 0.00 CR;0.00 DR     | 12.50Cr.                       | 12.50
            DECIMAL   | 0.00 CR;0.00 DR     | -12.50 DR                      | bad
            DECIMAL   | 0.00 CR;0.00 DR     | CR 12.50 DR                    | bad
            DECIMAL   | 0.00 DR;0.00 CR     | 12.50 CR                       | -12.50
            DECIMAL   | 0.00;0.00CR         | 12.50 DR                       | bad
            DECIMAL   | 0;▲0                | ▲１２                          | -12
            DECIMAL   |                     | 12.-                           | 12
            DATE      |                     | 2026-01-02 00:00:00.000        | 2026-01-02
            DECIMAL   | 0.0%                | 12.5%                          | 0.125
            DECIMAL   | 0.0%                | 12.5                           | bad
            BOOLEAN   |                     | TRUE                           | true
            BOOLEAN   |                     | n                              | false
            BOOLEAN   |                     | maybe                          | bad
            BLOB      |                     | AQI=                           | AQI=
            BLOB      |                     | A*I=                           | bad
            """)
    void patterns(ColumnType type, String pattern, String text, String expected) {
        assertThat(read(type, Spelling.PLAIN.withPattern(pattern), text)).isEqualTo(expected);
    }

    @Test
    void aWrittenDecimalMarkComesBeforeImpliedDecimals() {
        Spelling cents = Spelling.PLAIN.withScale(2);
        assertThat(read(ColumnType.DECIMAL, cents, "0012345-")).isEqualTo("-123.45");
        assertThat(read(ColumnType.DECIMAL, cents, "12.5")).isEqualTo("12.5");
    }

    @Test
    void monthsMayBeNamedInAnotherLanguage() {
        Spelling polish = Spelling.PLAIN.withPattern("d MMMM yyyy").withLocale(Locale.of("pl"));
        assertThat(read(ColumnType.DATE, polish, "3 października 2026")).isEqualTo("2026-10-03");
    }

    @Test
    void aLocalTimeThatTheZoneSkipsOrRepeatsIsNoInstant() {
        Spelling warsaw = Spelling.PLAIN.withZone(ZoneId.of("Europe/Warsaw"));
        assertThat(read(ColumnType.INSTANT, warsaw, "2027-03-28 03:30")).isEqualTo("2027-03-28T01:30:00Z");
        assertThat(read(ColumnType.INSTANT, warsaw, "2027-03-28 02:30")).isEqualTo(BAD);
        assertThat(read(ColumnType.INSTANT, warsaw, "2027-10-31 02:30")).isEqualTo(BAD);
    }

    @Test
    void onlyStatedWordsAreNull() {
        assertThat(read(ColumnType.STRING, Spelling.PLAIN, " NA ")).isEqualTo("NA");
        assertThat(read(ColumnType.INTEGER, Spelling.PLAIN, "NA")).isEqualTo(BAD);
        assertThat(read(ColumnType.INTEGER, Spelling.PLAIN.withNullWords(List.of("na")), "NA"))
                .isNull();
        assertThat(read(ColumnType.STRING, Spelling.PLAIN.withTrim(false), " a "))
                .isEqualTo(" a ");
    }

    @Property(seed = "1", tries = 2000)
    void everyDayIsTheJdksDay(@ForAll @LongRange(min = -719_528, max = 2_932_896) long day) {
        String text = LocalDate.ofEpochDay(day).toString();
        assertThat(read(ColumnType.DATE, Spelling.PLAIN, text)).isEqualTo(text);
    }

    @Property(seed = "2", tries = 2000)
    void everyDoubleIsTheNearest(@ForAll long digits, @ForAll @LongRange(min = 0, max = 62) long shift) {
        String text = BigDecimal.valueOf(digits >> shift, (int) shift % 21).toPlainString();
        double near = Double.parseDouble(text);
        boolean changedId = !text.contains(".") && !Doubles.holds(near, new BigDecimal(text));
        assertThat(read(ColumnType.DOUBLE, Spelling.PLAIN, text)).isEqualTo(changedId ? BAD : String.valueOf(near));
    }

    @Property(seed = "4", tries = 5000)
    void aDoubleHoldsWhatItGivesBack(@ForAll long digits, @ForAll @LongRange(min = 0, max = 20) long scale) {
        BigDecimal number = BigDecimal.valueOf(digits >> scale % 13, (int) scale);
        double near = number.doubleValue();
        boolean back = BigDecimal.valueOf(near).compareTo(number) == 0
                || new BigDecimal(near)
                                .setScale(number.scale(), RoundingMode.HALF_EVEN)
                                .compareTo(number)
                        == 0;
        assertThat(Doubles.holds(near, number)).isEqualTo(back);
    }

    @Property(seed = "3", tries = 5000)
    void anyTextIsAValueThatReadsBackOrElseNone(
            @ForAll ColumnType type,
            @ForAll @Chars({'0', '1', '9', '-', '+', '.', ',', ':', '(', ')', 'e', ' '}) @StringLength(max = 9)
                    String text) {
        for (String start : List.of("", "2026-01-02T10:00")) {
            String value = read(type, Spelling.PLAIN.withThousandsMarks(Spelling.ALL_MARKS), start + text);
            if (value != null && !value.equals(BAD)) {
                assertThat(read(type, Spelling.PLAIN, value)).isEqualTo(value);
            }
        }
    }
}
