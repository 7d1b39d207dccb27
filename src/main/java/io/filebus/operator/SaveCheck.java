package io.filebus.operator;

import static java.util.Objects.requireNonNull;

import io.filebus.bus.BusColumn;
import io.filebus.format.Printing;
import io.filebus.format.xlsx.XlsxWriter;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import io.filebus.project.Documents;
import io.filebus.project.InputFile;
import io.filebus.project.Operator;
import io.filebus.project.OutputFile;
import io.filebus.project.Transformer;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What a project may not be saved with, though a stored one that has it still runs: faulty paths, and keys without effect. */
final class SaveCheck {
    private final Findings findings;

    SaveCheck(Findings findings) {
        this.findings = findings;
    }

    /** For an operator that is otherwise sound. Of the columns that reach it, none may be known. */
    void check(Operator operator, List<BusColumn> bus) {
        switch (operator) {
            case InputFile input -> checkLayout(input, input.layout());
            case Transformer step -> checkLayout(step, step.layout());
            case OutputFile output -> checkOutput(output, bus);
            default -> {}
        }
    }

    private void checkLayout(Operator operator, Layout layout) {
        Layouts.pathProblems(layout).forEach(problem -> findings.add(operator, problem.field(), problem.message()));
    }

    private void checkOutput(OutputFile output, List<BusColumn> bus) {
        Format format = FileShape.format(output);
        FormatType type = requireNonNull(format.type());
        var layout = new Layout(format, output.columns());
        checkLayout(output, layout);
        refuseIdle(output, "format.", format.stated(), type, key -> OutputKeys.ofFormat(key, format));
        if (format.sheet() != null && !XlsxWriter.isSheetName(format.sheet())) {
            findings.add(
                    output, "format.sheet", "expected a name of up to 31 characters, without any of \\ / ? * [ ] :");
        }
        if (type.has(Trait.ONE_VALUE) && output.columns() != null) {
            findings.add(output, "columns", "has no effect on a " + type.word() + " file; name the content in column");
        }
        List<Column> columns = Layouts.columns(layout);
        for (int at = 0; at < columns.size(); at++) {
            Column column = columns.get(at);
            String field = "columns[" + at + "].";
            int known = Columns.names(bus).indexOf(column.name());
            Column typed = known < 0 ? column : column.withType(bus.get(known).type());
            refuseIdle(
                    output,
                    field,
                    column,
                    type,
                    key -> OutputKeys.ofColumn(key, type, typed) || isDetected(key, column));
            String unread = unreadableNumber(format, typed);
            if (unread != null) {
                findings.add(
                        output, field + "pattern", "writes " + unread + ", which would not be read as the same number");
            }
        }
        if (!type.has(Trait.ONE_VALUE) && findings.sound(output)) {
            findings.within(output, () -> OutputFileCheck.check(output, format, bus));
        }
    }

    /** Detection prints these keys for every format, and what it prints must be valid for an output. */
    private static boolean isDetected(String key, Column column) {
        return Boolean.TRUE.equals(column.detected()) && key.matches("detected|nullWords|decimalSeparator");
    }

    private static @Nullable String unreadableNumber(Format format, Column column) {
        boolean printed = Layouts.type(column).isNumber() && column.pattern() != null && !format.has(Trait.SHEETS);
        return printed && Layouts.problems(new Layout(format, List.of(column))).isEmpty()
                ? new Printing(format, column).unreadableNumber()
                : null;
    }

    private void refuseIdle(OutputFile output, String field, Object keys, FormatType type, Predicate<String> applies) {
        Documents.tree(keys).asJsonObject().keySet().stream()
                .filter(applies.negate())
                .forEach(key -> findings.add(
                        output, field + key, "has no effect here when " + type.word() + " is written; remove it"));
    }
}
