package io.filebus.operator;

import io.filebus.bus.BusColumn;
import io.filebus.bus.ColumnType;
import io.filebus.bus.RefusedException;
import io.filebus.bus.Values;
import io.filebus.operator.expression.Logic;
import io.filebus.project.BadValue;
import io.filebus.project.Casts;
import io.filebus.project.InvalidException;
import io.filebus.project.JsonValues;
import io.filebus.project.OutputParameters;
import io.filebus.project.OutputParameters.Measure;
import io.filebus.project.OutputParameters.Setting;
import io.filebus.project.ParameterType;
import io.filebus.project.Parameters;
import jakarta.json.JsonValue;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Measures rows into parameters. Nulls are left out, and where no value is left only a count or a sum sets anything. */
final class ParametersStage implements Stage {
    private final OutputParameters settings;
    private final List<BusColumn> columns;
    private final List<Gauge> gauges = new ArrayList<>();
    private Map<String, Object> accepted = new HashMap<>();
    private Map<String, Object> tentative = accepted;

    /** One setting, with where its column is, or -1 for the row itself. */
    private record Gauge(Setting setting, int column, ParameterType type) {}

    ParametersStage(OutputParameters settings, List<BusColumn> columns, Parameters parameters) {
        this.settings = settings;
        this.columns = columns;
        for (Setting setting : settings.parameters()) {
            String field = "parameters[" + gauges.size() + "]";
            ParameterType type = parameters.type(setting.name());
            if (type == null) {
                throw new InvalidException(field + ".name", parameters.unknown(setting.name()));
            }
            String name = setting.columnInForce();
            int column = name == null ? -1 : Columns.indexOf(columns, name);
            Measure measure = setting.measureInForce();
            ColumnType measured = measure == Measure.COUNT
                    ? ColumnType.INTEGER
                    : columns.get(column).type();
            if (measure == Measure.SUM && !Casts.numeric(measured)) {
                throw new InvalidException(
                        field + ".column", "expected a column of numbers to sum, found " + measured.withArticle());
            }
            if (type.array() ? measured != ColumnType.STRING : !Casts.possible(measured, type.element())) {
                throw new InvalidException(
                        field + ".name",
                        "has the type " + type.word() + ", which " + measured.withArticle() + " cannot become");
            }
            gauges.add(new Gauge(setting, column, type));
            if (measure == Measure.COUNT || measure == Measure.SUM) {
                accepted.put(setting.name(), measure == Measure.SUM ? BigDecimal.ZERO : (Object) 0L);
            }
        }
    }

    @Override
    public List<BusColumn> columns() {
        return columns;
    }

    @Override
    public void run(Rows rows, Pass pass) {
        tentative = new HashMap<>(accepted);
        for (Gauge gauge : gauges) {
            Setting setting = gauge.setting();
            Object soFar = tentative.get(setting.name());
            for (int row = 0; row < rows.size(); row++) {
                Object value = gauge.column() < 0
                        ? ""
                        : rows.block.vector(gauge.column()).get(row);
                try {
                    soFar = value == null ? soFar : soFar == null ? value : add(setting.measureInForce(), soFar, value);
                } catch (BadValue e) {
                    pass.reject(rows, row, settings, setting.columnInForce(), e.reason());
                }
            }
            if (soFar != null) {
                tentative.put(setting.name(), soFar);
            }
        }
        pass.emit(settings.name(), rows);
    }

    /** The measure of two loads, from that of each. */
    static JsonValue join(Measure measure, ParameterType type, JsonValue earlier, JsonValue later) {
        Object first = JsonValues.value(earlier, type);
        Object second = JsonValues.value(later, type);
        if (first == null || second == null || type.array()) {
            return measure == Measure.FIRST ? earlier : later;
        }
        if (measure != Measure.COUNT && measure != Measure.SUM) {
            return JsonValues.json(add(measure, first, second));
        }
        Object sum = add(Measure.SUM, Casts.exact(first, ColumnType.DECIMAL), second);
        return JsonValues.json(type == ParameterType.STRING ? Values.text(sum) : sum);
    }

    private static Object add(Measure measure, Object soFar, Object value) {
        return switch (measure) {
            case FIRST -> soFar;
            case LAST -> value;
            case COUNT -> Long.valueOf((Long) soFar + 1);
            case SUM -> ((BigDecimal) soFar).add((BigDecimal) Casts.exact(value, ColumnType.DECIMAL));
            case MIN -> Logic.compare(value, soFar) < 0 ? value : soFar;
            case MAX -> Logic.compare(value, soFar) > 0 ? value : soFar;
        };
    }

    @Override
    public void accept() {
        accepted = tentative;
    }

    /** The parameters that the rows so far have set. */
    Map<String, JsonValue> values() {
        Map<String, JsonValue> values = new LinkedHashMap<>();
        for (Gauge gauge : gauges) {
            String name = gauge.setting().name();
            Object value = accepted.get(name);
            try {
                if (value != null) {
                    values.put(name, JsonValues.json(typed(value, gauge)));
                }
            } catch (BadValue e) {
                throw new RefusedException(settings.name() + " cannot set " + name + ": " + e.reason(), e);
            }
        }
        return values;
    }

    private static @Nullable Object typed(Object value, Gauge gauge) {
        if (gauge.type().array()) {
            return JsonValues.value(JsonValues.json(value), gauge.type());
        }
        // A sum is exact, so it may have more digits than a Double holds.
        boolean inexact =
                gauge.type() == ParameterType.DOUBLE && gauge.setting().measure() == Measure.SUM;
        return inexact
                ? Double.valueOf(((BigDecimal) value).doubleValue())
                : Casts.exact(value, gauge.type().element());
    }
}
