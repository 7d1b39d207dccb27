package io.filebus.operator;

import static java.util.Objects.requireNonNullElse;

import io.filebus.database.Mapping;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import io.filebus.project.BadValue;
import io.filebus.project.Check;
import io.filebus.project.Computing;
import io.filebus.project.Distinct;
import io.filebus.project.InputFile;
import io.filebus.project.InputParameters;
import io.filebus.project.InputSql;
import io.filebus.project.InvalidException;
import io.filebus.project.JsonValues;
import io.filebus.project.Operator;
import io.filebus.project.OutputFile;
import io.filebus.project.OutputParameters;
import io.filebus.project.OutputQueue;
import io.filebus.project.OutputTable;
import io.filebus.project.Parameter;
import io.filebus.project.ParameterType;
import io.filebus.project.Parameters;
import io.filebus.project.Problem;
import io.filebus.project.Project;
import io.filebus.project.Switch;
import io.filebus.project.Transformer;
import io.filebus.project.Trigger;
import jakarta.json.JsonValue;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.format.DateTimeFormatterBuilder;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The checks on a project's settings that need no columns. */
final class SettingsCheck {
    private static final Pattern PARAMETER_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{M}\\p{N}_]{0,63}");

    private final Project project;
    private final Parameters parameters;
    private final Findings findings;

    SettingsCheck(Project project, Findings findings) {
        this.project = project;
        this.parameters = Parameters.unset(project);
        this.findings = findings;
    }

    void check() {
        checkParameters();
        project.operators().forEach(this::checkOperator);
        List<Trigger> triggers = project.triggersOf(Trigger.class);
        for (int at = 0; at < triggers.size(); at++) {
            checkTrigger("triggers[" + at + "].", triggers.get(at));
        }
    }

    private void checkParameters() {
        Set<String> names = new HashSet<>();
        for (int at = 0; at < project.declaredParameters().size(); at++) {
            Parameter parameter = project.declaredParameters().get(at);
            String field = "parameters[" + at + "].";
            if (!PARAMETER_NAME.matcher(parameter.name()).matches()) {
                findings.add(
                        field + "name",
                        "expected a letter, then up to 63 letters, digits and _, found \"" + parameter.name() + "\"");
            } else if (!names.add(parameter.name())) {
                findings.add(field + "name", "another parameter is called \"" + parameter.name() + "\"");
            }
            try {
                JsonValues.value(requireNonNullElse(parameter.defaultValue(), JsonValue.NULL), parameter.type());
            } catch (BadValue e) {
                findings.add(field + "default", e.reason());
            }
        }
    }

    private void checkTrigger(String field, Trigger trigger) {
        try {
            parameters.with(requireNonNullElse(trigger.parameters(), Map.of()));
        } catch (InvalidException e) {
            e.problems().forEach(problem -> findings.add(field + problem.field(), problem.message()));
        }
        if (trigger instanceof Trigger.File file) {
            List<String> inputs = project.operatorsOf(InputFile.class).stream()
                    .map(InputFile::name)
                    .toList();
            if (file.operator() == null ? inputs.size() != 1 : !inputs.contains(file.operator())) {
                findings.add(
                        field + "operator",
                        "expected the name of an inputFile; the project has "
                                + (inputs.isEmpty() ? "none" : String.join(", ", inputs)));
            }
        }
    }

    private void checkOperator(Operator operator) {
        Uses uses = Uses.of(operator, project);
        uses.expressions()
                .forEach((field, source) ->
                        findings.within(operator, () -> Expressions.at(field, () -> Expressions.parse(source))));
        for (Map.Entry<String, String> use : uses.namedParameters()) {
            if (parameters.type(use.getValue()) == null) {
                findings.add(operator, use.getKey(), parameters.unknown(use.getValue()));
            }
        }
        uses.templates().forEach((field, text) -> checkTemplate(operator, field, text));
        uses.names().forEach((field, text) -> checkTemplate(operator, field, text));
        switch (operator) {
            case InputFile input -> checkInput(input);
            case InputParameters input -> filled(input, "parameters", Inputs.chosen(input, project));
            case InputSql input -> expect(input, "sql", !input.sql().isBlank(), "is empty");
            case Computing step -> {
                for (int at = 0; at < step.columns().size(); at++) {
                    expect(
                            step,
                            "columns[" + at + "].name",
                            !step.columns().get(at).name().isBlank(),
                            "is empty");
                }
            }
            case Switch step -> checkCases(step);
            case Transformer step -> checkTransformer(step);
            case OutputFile output -> {
                expect(output, "fileName", !output.fileName().isBlank(), "is empty");
                filled(output, "columns", output.columns());
                findings.within(output, () -> requireValid(new Layout(FileShape.format(output), null)));
            }
            case Distinct step -> {
                filled(step, "key", step.key());
                filled(step, "columns", step.columns());
            }
            case OutputParameters output -> checkSettings(output);
            case OutputTable output -> checkTable(output);
            case OutputQueue output -> expect(output, "queue", !output.queue().isBlank(), "is empty");
            default -> {}
        }
    }

    private void checkTemplate(Operator operator, String field, String text) {
        Matcher reference = Parameters.REFERENCE.matcher(text);
        expect(operator, field, !reference.replaceAll("").contains("${"), "has a ${ that is never closed");
        reference.reset().results().filter(found -> found.group(2) != null).forEach(found -> {
            boolean dated = found.group(1).equals("date") || parameters.type(found.group(1)) == ParameterType.DATE_TIME;
            expect(operator, field, dated, found.group(1) + " is not a date, so it takes no pattern");
            try {
                new DateTimeFormatterBuilder().appendPattern(found.group(2));
            } catch (IllegalArgumentException e) {
                findings.add(operator, field, found.group(2) + " is no date pattern: " + e.getMessage());
            }
        });
    }

    static void requireValid(Layout layout) {
        InvalidException.throwIfAny(Layouts.obstacles(layout).stream()
                .map(problem -> new Problem(problem.field(), problem.message()))
                .toList());
    }

    private void checkTransformer(Transformer step) {
        Format format = Layouts.format(step.layout());
        boolean whole = format.has(Trait.SHEETS) || format.has(Trait.ONE_VALUE);
        expect(step, "format.type", !whole, "expected csv, fixed, json, jsonl or xml");
        filled(step, "columns", step.columns());
        findings.within(step, () -> requireValid(step.layout()));
    }

    private void checkInput(InputFile input) {
        findings.within(input, () -> requireValid(input.layout()));
        boolean template = input.recognition() == InputFile.Recognition.TEMPLATE;
        expect(
                input,
                "templateFile",
                !template || input.templateFile() != null,
                "is required where recognition is template");
        expect(
                input,
                "orderBy",
                input.orderBy() != InputFile.Order.NAME || input.recognition() != InputFile.Recognition.BOOKMARK,
                "cannot be name where recognition is bookmark, since a bookmark is a time");
        List<Check> checks = requireNonNullElse(input.checks(), List.of());
        for (int at = 0; at < checks.size(); at++) {
            Check check = checks.get(at);
            String field = "checks[" + at + "]";
            long sources = Stream.of(check.footerField(), check.markerField(), check.parameter())
                    .filter(Objects::nonNull)
                    .count();
            expect(input, field, sources == 1, "needs exactly one of footerField, markerField and parameter");
            expect(
                    input,
                    field + ".column",
                    check.measure() != Check.Measure.SUM || check.column() != null,
                    "is required for a sum");
            expect(input, field + ".footerField", !Objects.equals(check.footerField(), 0), "counts from 1");
            expect(input, field + ".footerRow", !Objects.equals(check.footerRow(), 0), "counts from 1");
            expect(input, field + ".markerField", !Objects.equals(check.markerField(), 0), "counts from 1");
            expect(
                    input,
                    field + ".markerField",
                    check.markerField() == null || input.marker() != null,
                    "needs a marker");
        }
    }

    private void checkCases(Switch step) {
        filled(step, "cases", step.cases());
        Set<String> names = new HashSet<>(Set.of(Switch.DEFAULT));
        for (int at = 0; at < step.cases().size(); at++) {
            String name = step.cases().get(at).name();
            String field = "cases[" + at + "].name";
            Wiring.checkName(findings.field(step) + "." + field, name, findings);
            expect(step, field, names.add(name), "the bus " + step.bus(name) + " is there already");
        }
    }

    private void checkSettings(OutputParameters output) {
        filled(output, "parameters", output.parameters());
        for (int at = 0; at < output.parameters().size(); at++) {
            String name = output.parameters().get(at).name();
            expect(output, "parameters[" + at + "].name", parameters.type(name) != null, parameters.unknown(name));
        }
    }

    private void checkTable(OutputTable output) {
        List<String> key = output.keyColumns();
        expect(output, "table", !output.table().isBlank(), "is empty");
        expect(
                output,
                "key",
                !output.keyed() || !key.isEmpty(),
                "is required for " + output.modeInForce().word());
        expect(
                output,
                "key",
                output.columns() == null || output.columns().containsAll(key),
                "must be among the columns");
        filled(output, "columns", output.columns());
        checkShrink(output);
        try {
            Mapping.zone(output);
        } catch (DateTimeException e) {
            findings.add(output, "zone", "expected a time zone such as Europe/Warsaw, found \"" + output.zone() + "\"");
        }
    }

    private void checkShrink(OutputTable output) {
        BigDecimal share = output.maxShrink();
        if (share == null) {
            return;
        }
        if (output.modeInForce() != OutputTable.Mode.REPLACE) {
            findings.add(output, "maxShrink", "is only for the mode replace");
        } else if (share.signum() < 0 || share.compareTo(BigDecimal.ONE) > 0) {
            findings.add(output, "maxShrink", "expected a share from 0 to 1, such as 0.5, found " + share);
        }
    }

    private void filled(Operator operator, String key, @Nullable List<?> list) {
        expect(operator, key, list == null || !list.isEmpty(), "is empty");
    }

    private void expect(Operator operator, String key, boolean holds, String otherwise) {
        if (!holds) {
            findings.add(operator, key, otherwise);
        }
    }
}
