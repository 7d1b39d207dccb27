package io.filebus.read;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.bus.RefusedException;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Tables whose columns are spelled at random give each value or its text, or are refused. Mostly they give the values. */
class RandomSpellingsTest {
    private static final int TABLES = 600;

    /** The forms of a positive and a negative amount, in which # is the digits and ¤ the currency. */
    private static final List<String> SIGNS = List.of(
            "¤#|-¤#",
            "+ ¤#|- ¤#",
            "¤ #|¤ -#",
            "¤#|(¤#)",
            "¤ #|¤ (#)",
            "# ¤|-# ¤",
            "# ¤|#- ¤",
            "# ¤|# ¤-",
            "#+|#-",
            "#|−#",
            "# CR|# DR",
            "CR #|DR #",
            "#cr|#dr",
            "¤#|¤# DR",
            "# H|# S",
            "# ¤ Haben|# ¤ Soll");

    /** Texts with two numbers in them, which are no amounts. */
    private static final List<String> CODES = List.of(
            "0%d%d",
            "%dE%d",
            "172.116.%d.%d",
            "+4930%d%d",
            "%d.%d.1",
            "%d.%d dB",
            "%d.%d DB",
            "%d.%d mA",
            "%d.%d KGS",
            "%d.%d S",
            "TOP%d.%d",
            "CR%d%d",
            "C%d.%d",
            "AMD%d.%d");

    private static final List<String> CURRENCIES = List.of("$", "€", "£", "EUR", "USD", "CHF", "zł", "R$", "kr.");
    private static final List<String> MARKS = List.of(",.", ".,", " ,", "'.", "\u00a0,");
    private static final List<String> MOMENTS = List.of(
            "dd.MM.yyyy HH:mm:ss",
            "dd/MM/yyyy HH:mm:ss",
            "M/d/yyyy h:mm:ss a",
            "dd-MMM-yy hh.mm.ss.SSSSSS a",
            "yyyy-MM-dd-HH.mm.ss.SSSSSS",
            "MMM ppd yyyy pph:mm:ss:SSSa",
            "yyyy年M月d日 HH:mm:ss",
            "ddMMMyyyy:HH:mm:ss",
            "EEEE, MMMM d, yyyy h:mm:ss a",
            "d.M.yyyy H.mm.ss");

    private record Cell(String written, String text, String value) {
        Cell(String text, String value) {
            this(text, text, value);
        }
    }

    @Test
    void noValueIsEverAnother() throws IOException {
        int whole = 0;
        for (int seed = 0; seed < TABLES; seed++) {
            var random = new Random(seed);
            List<Supplier<Cell>> columns = List.of(codes(random), moments(random), amounts(random));
            List<List<Cell>> rows = new ArrayList<>();
            var file = new StringBuilder("item;booked;amount\n");
            for (int left = 2 + random.nextInt(30); left > 0; left--) {
                rows.add(columns.stream().map(Supplier::get).toList());
                file.append(rows.getLast().stream().map(Cell::written).collect(Collectors.joining(";", "", "\n")));
            }
            try {
                whole += givesValues(Read.of(file.toString()), rows, file.toString()) ? 1 : 0;
            } catch (RefusedException e) {
                assertThat(e).as(file.toString()).hasMessageContainingAll("Line", "pattern");
            }
        }
        assertThat(whole).isGreaterThan(TABLES * 9 / 10);
    }

    private static boolean givesValues(Read read, List<List<Cell>> rows, String file) {
        assertThat(read.rejects()).as(file).isEmpty();
        boolean all = true;
        for (int column = 0; column < rows.getFirst().size(); column++) {
            int at = column;
            List<String> got =
                    read.rows().stream().map(row -> row.split("\\|", -1)[at]).toList();
            if (!got.equals(rows.stream().map(row -> row.get(at).value()).toList())) {
                assertThat(got)
                        .as(file)
                        .isEqualTo(rows.stream().map(row -> row.get(at).text()).toList());
                all = false;
            }
        }
        return all;
    }

    private static Supplier<Cell> codes(Random random) {
        String form = any(random, List.of("=\"%s\"", "\"=\"\"%s\"\"\"", "%s"));
        String code = any(random, CODES);
        return () -> {
            String text = String.format(Locale.ROOT, code, 100 + random.nextInt(99), 10 + random.nextInt(89));
            return new Cell(form.formatted(text), text, text);
        };
    }

    private static Supplier<Cell> moments(Random random) {
        var pattern = DateTimeFormatter.ofPattern(any(random, MOMENTS), Locale.ENGLISH);
        char zero = zero(random);
        return () -> {
            LocalDateTime time = LocalDateTime.of(2026, 1, 1, 0, 0).plusSeconds(random.nextInt(30_000_000));
            return new Cell(digits(pattern.format(time), zero), DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
        };
    }

    private static Supplier<Cell> amounts(Random random) {
        String[] signs = any(random, SIGNS).split("\\|", -1);
        String currency = any(random, CURRENCIES);
        String marks = any(random, MARKS);
        char zero = zero(random);
        return () -> {
            var amount = BigDecimal.valueOf(1 + random.nextInt(random.nextBoolean() ? 9_999 : 999_999_999), 2);
            boolean negative = random.nextBoolean();
            String number = String.format(Locale.ROOT, "%,.2f", amount)
                    .replace('.', 'x')
                    .replace(',', marks.charAt(0))
                    .replace('x', marks.charAt(1));
            String text =
                    signs[negative ? 1 : 0].replace("#", digits(number, zero)).replace("¤", currency);
            return new Cell(text, (negative ? amount.negate() : amount).toPlainString());
        };
    }

    private static char zero(Random random) {
        return any(random, List.of('0', '0', '0', '0', '0', '0', '０', '٠'));
    }

    private static String digits(String text, char zero) {
        var other = new StringBuilder();
        text.chars().forEach(c -> other.append((char) (c >= '0' && c <= '9' ? zero + c - '0' : c)));
        return other.toString();
    }

    private static <T> T any(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
