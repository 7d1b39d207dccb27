package io.filebus.operator;

import io.filebus.layout.Column;
import io.filebus.operator.expression.Expression;
import io.filebus.project.Check;
import io.filebus.project.Computing;
import io.filebus.project.Distinct;
import io.filebus.project.Filter;
import io.filebus.project.InputFile;
import io.filebus.project.InputFolder;
import io.filebus.project.InputParameters;
import io.filebus.project.InputSql;
import io.filebus.project.Operator;
import io.filebus.project.OutputBus;
import io.filebus.project.OutputFile;
import io.filebus.project.OutputParameters;
import io.filebus.project.OutputQueue;
import io.filebus.project.OutputTable;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.project.Switch;
import io.filebus.project.Transformer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an operator's settings refer to, each by the field that does.
 *
 * @param templates settings in which {@code ${name}} is a parameter
 * @param names settings in which it may also be one of {@link Parameters#VARIABLES}
 */
record Uses(
        Map<String, String> templates,
        Map<String, String> names,
        Map<String, String> expressions,
        Map<String, String> columns,
        List<Map.Entry<String, String>> parameters) {

    static Uses of(Operator operator, Project project) {
        var uses = new Uses(
                new LinkedHashMap<>(),
                new LinkedHashMap<>(),
                new LinkedHashMap<>(),
                new LinkedHashMap<>(),
                new ArrayList<>());
        uses.note(operator, project);
        return uses;
    }

    /** The parameters that settings name outright, by field. */
    List<Map.Entry<String, String>> namedParameters() {
        List<Map.Entry<String, String>> named = new ArrayList<>(parameters);
        templates.forEach((field, text) -> references(text).forEach(name -> named.add(Map.entry(field, name))));
        names.forEach((field, text) -> references(text)
                .filter(name -> !Parameters.VARIABLES.contains(name))
                .forEach(name -> named.add(Map.entry(field, name))));
        parsed().forEach((field, expression) ->
                expression.references().forEach(name -> named.add(Map.entry(field, name))));
        return named;
    }

    /** The bare names in expressions, each of a column or else a parameter. */
    Stream<String> bareNames() {
        return parsed().values().stream().flatMap(expression -> expression.names().stream());
    }

    private Map<String, Expression> parsed() {
        Map<String, Expression> parsed = new LinkedHashMap<>();
        expressions.forEach((field, source) -> Expressions.valid(source).ifPresent(valid -> parsed.put(field, valid)));
        return parsed;
    }

    private static Stream<String> references(String text) {
        return Parameters.REFERENCE.matcher(text).results().map(found -> found.group(1));
    }

    private void note(Operator operator, Project project) {
        switch (operator) {
            case InputFile input -> note(input);
            case InputFolder input -> {
                place(input.connection(), input.folder());
                put(templates, "mask", input.mask());
                put(templates, "after", input.after());
                put(templates, "before", input.before());
            }
            case InputParameters input ->
                Inputs.chosen(input, project).forEach(name -> parameters.add(Map.entry("parameters", name)));
            case InputSql input -> {
                place(input.connection(), null);
                Query.parameters(input.sql()).forEach(name -> parameters.add(Map.entry("sql", name)));
            }
            case Computing step ->
                each(expressions, "columns", ".expression", step.columns(), Computing.Computed::expression);
            case Filter step -> put(expressions, "condition", step.condition());
            case Switch step -> each(expressions, "cases", ".condition", step.cases(), Switch.Case::condition);
            case Distinct step -> keyed(step.key(), step.columns());
            case Transformer step -> {
                put(columns, "column", step.textColumn());
                each(columns, "keep", "", step.keep(), name -> name);
            }
            case OutputParameters output ->
                each(columns, "parameters", ".column", output.parameters(), OutputParameters.Setting::columnInForce);
            case OutputBus output -> {}
            case OutputTable output -> {
                place(output.connection(), null);
                put(templates, "schema", output.schema());
                put(templates, "table", output.table());
                keyed(output.key(), output.columns());
            }
            case OutputFile output -> {
                place(output.connection(), null);
                put(names, "folder", output.folder());
                put(names, "fileName", output.fileName());
                put(columns, "column", output.column());
                put(columns, "nameColumn", output.nameColumn());
                each(columns, "columns", ".name", output.columns(), Column::name);
            }
            case OutputQueue output -> {
                place(output.connection(), null);
                put(templates, "queue", output.queue());
                put(columns, "column", output.column());
            }
        }
    }

    private void note(InputFile input) {
        place(input.connection(), input.folder());
        put(templates, "mask", input.mask());
        put(templates, "regex", input.regex());
        put(templates, "exclude", input.exclude());
        put(templates, "templateFile", input.templateFile());
        put(names, "marker", input.marker());
        put(names, "afterRead.to", input.afterReadInForce().to());
        put(names, "afterRead.name", input.afterReadInForce().name());
        put(names, "afterRead.failedTo", input.afterReadInForce().failedTo());
        Map<String, String> expected = new LinkedHashMap<>();
        each(expected, "checks", ".parameter", input.checks(), Check::parameter);
        expected.forEach((field, name) -> parameters.add(Map.entry(field, name)));
        each(columns, "checks", ".column", input.checks(), Check::column);
        if (input.recognition() == InputFile.Recognition.PARAMETER) {
            parameters.add(Map.entry("recognition", input.pathParameter()));
        }
    }

    private void place(@Nullable String connection, @Nullable String folder) {
        put(templates, "connection", connection);
        put(templates, "folder", folder);
    }

    private void keyed(@Nullable List<String> key, @Nullable List<String> chosen) {
        each(columns, "key", "", key, name -> name);
        each(columns, "columns", "", chosen, name -> name);
    }

    private static void put(Map<String, String> into, String field, @Nullable String value) {
        if (value != null) {
            into.put(field, value);
        }
    }

    private interface Part<T> {
        @Nullable
        String of(T item);
    }

    private static <T> void each(
            Map<String, String> into, String list, String key, @Nullable List<T> items, Part<T> part) {
        for (int i = 0; items != null && i < items.size(); i++) {
            put(into, list + "[" + i + "]" + key, part.of(items.get(i)));
        }
    }
}
