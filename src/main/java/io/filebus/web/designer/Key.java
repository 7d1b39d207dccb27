package io.filebus.web.designer;

import io.filebus.bus.Word;
import io.filebus.project.Documents;
import jakarta.json.JsonNumber;
import jakarta.json.JsonValue;
import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbSubtype;
import jakarta.json.bind.annotation.JsonbTypeInfo;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A component of a settings record.
 *
 * @param type that of the value, or of each value of a list or map
 */
public record Key(Class<?> owner, String name, Class<?> type, Shape shape, boolean required) {
    private static final ClassValue<List<Key>> KEYS = new ClassValue<>() {
        @Override
        protected List<Key> computeValue(Class<?> type) {
            return Stream.of(type.getRecordComponents()).map(Key::of).toList();
        }
    };

    /** What a key holds. */
    public enum Shape {
        VALUE,
        VALUES,
        MAP,
        RECORD,
        RECORDS
    }

    static List<Key> allOf(Class<?> record) {
        return KEYS.get(record);
    }

    /** The records of a sealed family by their {@code type} word; none for a plain record. */
    static Map<String, Class<?>> members(Class<?> type) {
        Map<String, Class<?>> members = new LinkedHashMap<>();
        JsonbTypeInfo family = type.getAnnotation(JsonbTypeInfo.class);
        for (JsonbSubtype member : family == null ? new JsonbSubtype[0] : family.value()) {
            members.put(member.alias(), member.type());
        }
        return members;
    }

    private static Key of(RecordComponent component) {
        Class<?> type = component.getType();
        if (component.getGenericType() instanceof ParameterizedType generic) {
            type = (Class<?>) List.of(generic.getActualTypeArguments()).getLast();
        }
        boolean nested = type.isRecord() || type.isAnnotationPresent(JsonbTypeInfo.class);
        Shape shape = nested ? Shape.RECORD : Shape.VALUE;
        if (component.getType() == Map.class) {
            shape = Shape.MAP;
        } else if (component.getType() == List.class) {
            shape = nested ? Shape.RECORDS : Shape.VALUES;
        }
        JsonbProperty renamed = component.getAccessor().getAnnotation(JsonbProperty.class);
        return new Key(
                component.getDeclaringRecord(),
                renamed == null ? component.getName() : renamed.value(),
                type,
                shape,
                !component.getAnnotatedType().isAnnotationPresent(Nullable.class));
    }

    /** Such as {@code InputFile.mask}. */
    public String id() {
        return owner.getSimpleName() + "." + name;
    }

    boolean isFlag() {
        return type == Boolean.class || type == boolean.class;
    }

    /** The words of an enum; none for other types. */
    List<String> words() {
        return type.isEnum()
                ? Stream.of(type.getEnumConstants())
                        .map(each -> ((Word) each).word())
                        .toList()
                : List.of();
    }

    /** What a person typed, as JSON. Text that is no number stays text, for {@link #accepts} to turn down. */
    JsonValue parse(String text) {
        if (isFlag()) {
            return Boolean.parseBoolean(text) ? JsonValue.TRUE : JsonValue.FALSE;
        }
        return isNumber() && text.strip().matches(isWhole() ? "\\d{1,18}" : "-?\\d{1,30}(\\.\\d{1,30})?")
                ? Documents.JSON.createValue(new BigDecimal(text.strip()))
                : Documents.JSON.createValue(text);
    }

    boolean accepts(JsonValue value) {
        boolean small = type == Integer.class || type == int.class;
        return !isNumber()
                || (value instanceof JsonNumber number && (!small || number.longValue() <= Integer.MAX_VALUE));
    }

    String expected() {
        return isWhole() ? "expected a whole number from 0" : "expected a number, such as 1.5";
    }

    /** What stands in for a required value that is missing, so that the rest can still be checked. */
    JsonValue filler() {
        return shape == Shape.VALUES || shape == Shape.RECORDS
                ? JsonValue.EMPTY_JSON_ARRAY
                : parse(type.isEnum() ? words().getFirst() : isNumber() ? "0" : "");
    }

    private boolean isNumber() {
        return Number.class.isAssignableFrom(type) || isWhole();
    }

    private boolean isWhole() {
        return List.of(Integer.class, int.class, Long.class, long.class).contains(type);
    }
}
