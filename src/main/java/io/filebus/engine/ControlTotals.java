package io.filebus.engine;

import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Conversion;
import io.filebus.bus.Portion;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Reject;
import io.filebus.bus.Spelling;
import io.filebus.bus.Values;
import io.filebus.bus.Vector;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.project.Check;
import io.filebus.project.Parameters;
import io.filebus.read.Reading;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Counts and sums a file's rows as they pass, and holds them against its control totals. */
final class ControlTotals {
    static final ControlTotals NONE = new ControlTotals(List.of(), List.of(), Optional::empty);

    private static final int MARKER_BYTES = 4096;

    /** Fields of a marker are separated by space, {@code ;}, {@code |}, {@code =}, or a comma that is in no number. */
    private static final Pattern MARKER_FIELDS = Pattern.compile("[\\s;|=]+|(?<!\\d),|,(?!\\d)");

    private final List<Check> checks;
    private final List<BusColumn> columns;
    private final Supplier<Optional<Path>> marker;
    private final BigDecimal[] found;
    private long unsummed;

    ControlTotals(List<Check> checks, List<BusColumn> columns, Supplier<Optional<Path>> marker) {
        this.checks = checks;
        this.columns = columns;
        this.marker = marker;
        this.found = new BigDecimal[checks.size()];
        Arrays.fill(found, BigDecimal.ZERO);
    }

    void add(Portion portion, Layout layout) {
        for (int i = 0; i < found.length; i++) {
            Check check = checks.get(i);
            found[i] = found[i].add(
                    check.measure() == Check.Measure.COUNT
                            ? BigDecimal.valueOf((long) portion.block().size()
                                    + portion.rejects().size())
                            : sum(portion, String.valueOf(check.column()), layout));
        }
    }

    private BigDecimal sum(Portion portion, String name, Layout layout) {
        int column = columns.stream().map(BusColumn::name).toList().indexOf(name);
        if (column < 0) {
            throw new RefusedException("The control total sums " + name + ", but the file has no such column.");
        }
        BigDecimal sum = BigDecimal.ZERO;
        Vector values = portion.block().vector(column);
        for (int row = 0; row < portion.block().size(); row++) {
            sum = switch (values.get(row)) {
                case null -> sum;
                case BigDecimal number -> sum.add(number);
                case Long number -> sum.add(BigDecimal.valueOf(number));
                case Double number -> sum.add(BigDecimal.valueOf(number));
                default ->
                    throw new RefusedException("The control total sums " + name + ", which is "
                            + values.type().withArticle() + " column.");
            };
        }
        // The sender summed its bad rows too.
        for (Reject reject : portion.rejects()) {
            Optional<BigDecimal> number = number(reject.row().getOrDefault(name, "0"), spelling(layout, name));
            sum = sum.add(number.orElse(BigDecimal.ZERO));
            unsummed += number.isEmpty() ? 1 : 0;
        }
        return sum;
    }

    /** Throws a {@link RefusedException} that states what was expected and what was found. */
    void verify(Reading reading, Parameters parameters) throws IOException {
        for (int i = 0; i < found.length; i++) {
            Check check = checks.get(i);
            String measure = check.measure() == Check.Measure.COUNT ? "count of rows" : "sum of " + check.column();
            String source = source(check);
            String text = stated(check, reading, parameters)
                    .orElseThrow(() ->
                            new RefusedException("The " + measure + " cannot be checked: " + source + " is missing."));
            Spelling spelling = check.parameter() != null ? Spelling.PLAIN : spelling(reading.layout(), check.column());
            BigDecimal expected = number(text, check.scale() == null ? spelling : spelling.withScale(check.scale()))
                    .orElseThrow(() -> new RefusedException("The " + measure + " cannot be checked: " + source
                            + " is \"" + text + "\", not a number."));
            if (expected.compareTo(found[i]) != 0) {
                String gap = unsummed > 0 && check.measure() == Check.Measure.SUM
                        ? ", without " + unsummed + (unsummed == 1 ? " unreadable value" : " unreadable values")
                        : "";
                throw new RefusedException("The " + measure + " is wrong: expected " + expected.toPlainString()
                        + " from " + source + ", found " + found[i].toPlainString() + gap + ".");
            }
        }
    }

    private static String source(Check check) {
        if (check.footerField() != null) {
            return "field " + check.footerField() + " of the footer";
        }
        return check.markerField() != null
                ? "field " + check.markerField() + " of the marker file"
                : "the parameter " + check.parameter();
    }

    private Optional<String> stated(Check check, Reading reading, Parameters parameters) throws IOException {
        Integer footerField = check.footerField();
        if (footerField != null) {
            List<List<String>> footer = reading.footer();
            return nth(footer, Objects.requireNonNullElse(check.footerRow(), footer.size()))
                    .flatMap(row -> nth(row, footerField));
        }
        if (check.markerField() == null) {
            return Optional.ofNullable(parameters.value(String.valueOf(check.parameter())))
                    .map(Values::text);
        }
        Optional<Path> file = marker.get();
        if (file.isEmpty()) {
            return Optional.empty();
        }
        try (InputStream in = Files.newInputStream(file.get())) {
            String text = new String(in.readNBytes(MARKER_BYTES), StandardCharsets.UTF_8).replace("\uFEFF", "");
            return nth(
                    MARKER_FIELDS
                            .splitAsStream(text)
                            .filter(field -> !field.isEmpty())
                            .toList(),
                    check.markerField());
        }
    }

    private static <T> Optional<T> nth(List<T> list, int from1) {
        return from1 >= 1 && from1 <= list.size() ? Optional.of(list.get(from1 - 1)) : Optional.empty();
    }

    /** A total is spelled as the column that it sums. */
    private static Spelling spelling(Layout layout, @Nullable String name) {
        Column column = Objects.requireNonNullElse(layout.columns(), List.<Column>of()).stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElse(Column.of("count", ColumnType.INTEGER));
        return Layouts.spelling(Objects.requireNonNullElse(layout.format(), Format.UNKNOWN), column);
    }

    private static Optional<BigDecimal> number(String text, Spelling spelling) {
        return Optional.ofNullable((BigDecimal) new Conversion(ColumnType.DECIMAL, spelling).value(text));
    }
}
