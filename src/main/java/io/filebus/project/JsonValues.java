package io.filebus.project;

import static io.filebus.project.Documents.JSON;

import io.filebus.bus.Block;
import io.filebus.bus.ColumnType;
import io.filebus.bus.Values;
import jakarta.json.JsonArray;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values of parameters and columns to JSON and back. */
public final class JsonValues {
    private JsonValues() {}

    public static JsonValue json(@Nullable Object value) {
        return switch (value) {
            case null -> JsonValue.NULL;
            case Long number -> JSON.createValue(number.longValue());
            case Double number when Double.isFinite(number) -> JSON.createValue(number.doubleValue());
            case BigDecimal number -> JSON.createValue(number);
            case Boolean flag -> flag ? JsonValue.TRUE : JsonValue.FALSE;
            case List<?> list -> {
                var array = JSON.createArrayBuilder();
                list.forEach(element -> array.add(json(element)));
                yield array.build();
            }
            default -> JSON.createValue(Values.text(value));
        };
    }

    /** A row as an object, keyed by column name. */
    public static JsonObject row(Block block, int row) {
        var object = JSON.createObjectBuilder();
        for (int column = 0; column < block.columns().size(); column++) {
            object.add(
                    block.columns().get(column).name(),
                    json(block.vector(column).get(row)));
        }
        return object.build();
    }

    /**
     * The value of a parameter, or a {@link BadValue}. Any value may also be given as text, as forms and shells do, and
     * empty text is then no value.
     */
    public static @Nullable Object value(JsonValue json, ParameterType type) {
        boolean blank = json instanceof JsonString text && text.getString().isEmpty();
        if (json.equals(JsonValue.NULL) || (blank && type != ParameterType.STRING)) {
            return null;
        }
        if (!type.array()) {
            return scalar(json, type.element());
        }
        if (unquoted(json) instanceof JsonArray array) {
            return array.stream().map(item -> scalar(item, type.element())).toList();
        }
        throw BadValue.expected("a list of " + type.element().word() + " values in [ ]", json);
    }

    private static JsonValue unquoted(JsonValue json) {
        try {
            return json instanceof JsonString text ? Documents.parse(text.getString()) : json;
        } catch (InvalidException e) {
            return json;
        }
    }

    /** Programs print a double with all sorts of digits, and mean the nearest one. */
    private static Double nearest(Object number) {
        double nearest = ((BigDecimal) Casts.exact(number, ColumnType.DECIMAL)).doubleValue();
        if (Double.isInfinite(nearest)) {
            throw BadValue.expected("a number in the range of a Double", number);
        }
        return nearest;
    }

    private static Object scalar(JsonValue json, ColumnType type) {
        if (json instanceof JsonString text) {
            return type == ColumnType.DOUBLE ? nearest(text.getString()) : Casts.exact(text.getString(), type);
        }
        if (json instanceof JsonNumber number && Casts.numeric(type)) {
            BigDecimal decimal = Casts.bounded(number.bigDecimalValue());
            return type == ColumnType.DOUBLE ? nearest(decimal) : Casts.exact(decimal, type);
        }
        if (type == ColumnType.BOOLEAN && (json.equals(JsonValue.TRUE) || json.equals(JsonValue.FALSE))) {
            return json.equals(JsonValue.TRUE);
        }
        throw BadValue.expected("a value of type " + type.word(), json);
    }
}
