package io.filebus.project;

import static io.filebus.project.Documents.JSON;

import io.filebus.bus.Word;
import jakarta.json.JsonArray;
import jakarta.json.JsonNumber;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbSubtype;
import jakarta.json.bind.annotation.JsonbTypeInfo;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Holds JSON against a settings record before JSON-B binds it, because JSON-B stops at the first fault and does not say
 * where it is. A component is required unless it is {@link Nullable}.
 */
final class Shape {

    private final List<Problem> problems = new ArrayList<>();

    private Shape() {}

    /** The same JSON with its keys in component order, its words spelled as documented, and no null members. */
    static JsonValue conform(JsonValue json, Class<?> type) {
        var shape = new Shape();
        JsonValue conformed = shape.value("", json, family(type));
        InvalidException.throwIfAny(shape.problems);
        return conformed;
    }

    static Map<String, Word> words(Class<?> type) {
        Map<String, Word> words = new LinkedHashMap<>();
        for (Object constant : type.getEnumConstants()) {
            words.put(((Word) constant).word(), (Word) constant);
        }
        return words;
    }

    /** The interface that gives a record its {@code type} key, or else the class itself. */
    private static Class<?> family(Class<?> type) {
        for (Class<?> parent : type.getInterfaces()) {
            Class<?> family = family(parent);
            if (family.isAnnotationPresent(JsonbTypeInfo.class)) {
                return family;
            }
        }
        return type;
    }

    private JsonValue value(String field, JsonValue json, Type type) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return generic.getRawType() == Map.class ? map(field, json, arguments[1]) : list(field, json, arguments[0]);
        }
        Class<?> plain = (Class<?>) type;
        if (plain.isEnum()) {
            String word = choice(field, json, words(plain).keySet());
            return word == null ? json : JSON.createValue(word);
        }
        if (plain.isRecord() || plain.isAnnotationPresent(JsonbTypeInfo.class)) {
            return json instanceof JsonObject object
                    ? object(field, object, plain)
                    : expected(field, "an object", json);
        }
        return scalar(field, json, plain);
    }

    private JsonValue scalar(String field, JsonValue json, Class<?> type) {
        if (type == String.class) {
            return json instanceof JsonString ? json : expected(field, "text", json);
        }
        if (type == Boolean.class || type == boolean.class) {
            boolean flag = json.equals(JsonValue.TRUE) || json.equals(JsonValue.FALSE);
            return flag ? json : expected(field, "true or false", json);
        }
        if (type == BigDecimal.class || type == Double.class) {
            return json instanceof JsonNumber ? json : expected(field, "a number", json);
        }
        if (type == Integer.class || type == int.class) {
            return count(field, json, Integer.MAX_VALUE);
        }
        return type == Long.class || type == long.class ? count(field, json, Long.MAX_VALUE) : json;
    }

    private JsonValue count(String field, JsonValue json, long most) {
        boolean fits = json instanceof JsonNumber number
                && number.isIntegral()
                && number.bigDecimalValue().signum() >= 0
                && number.bigDecimalValue().compareTo(BigDecimal.valueOf(most)) <= 0;
        return fits ? json : expected(field, "a whole number from 0 to " + most, json);
    }

    private JsonValue list(String field, JsonValue json, Type element) {
        if (!(json instanceof JsonArray array)) {
            return expected(field, "a list", json);
        }
        var conformed = JSON.createArrayBuilder();
        for (int i = 0; i < array.size(); i++) {
            conformed.add(value(field + "[" + i + "]", array.get(i), element));
        }
        return conformed.build();
    }

    private JsonValue map(String field, JsonValue json, Type element) {
        if (!(json instanceof JsonObject object)) {
            return expected(field, "an object", json);
        }
        var conformed = JSON.createObjectBuilder();
        object.forEach((key, member) -> conformed.add(key, value(child(field, key), member, element)));
        return conformed.build();
    }

    private JsonValue object(String field, JsonObject json, Class<?> declared) {
        var conformed = JSON.createObjectBuilder();
        List<String> known = new ArrayList<>();
        Class<?> type = declared;
        JsonbTypeInfo family = declared.getAnnotation(JsonbTypeInfo.class);
        if (family != null) {
            Map<String, Class<?>> members = new LinkedHashMap<>();
            for (JsonbSubtype member : family.value()) {
                members.put(member.alias(), member.type());
            }
            String key = family.key();
            String alias = choice(child(field, key), json.getOrDefault(key, JsonValue.NULL), members.keySet());
            if (alias == null) {
                return json;
            }
            type = members.getOrDefault(alias, declared);
            conformed.add(key, alias);
            known.add(key);
        }
        for (RecordComponent component : type.getRecordComponents()) {
            JsonbProperty renamed = component.getAccessor().getAnnotation(JsonbProperty.class);
            String key = renamed == null ? component.getName() : renamed.value();
            known.add(key);
            JsonValue member = json.getOrDefault(key, JsonValue.NULL);
            if (!member.equals(JsonValue.NULL)) {
                conformed.add(key, value(child(field, key), member, component.getGenericType()));
            } else if (!component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                problems.add(new Problem(child(field, key), "is required"));
            }
        }
        json.keySet().stream()
                .filter(key -> !known.contains(key))
                .forEach(key -> problems.add(
                        new Problem(child(field, key), "unknown key; the keys here are " + String.join(", ", known))));
        return conformed.build();
    }

    private @Nullable String choice(String field, JsonValue json, Collection<String> words) {
        for (String word : words) {
            if (json instanceof JsonString text && text.getString().equalsIgnoreCase(word)) {
                return word;
            }
        }
        expected(field, "one of " + String.join(", ", words), json);
        return null;
    }

    private JsonValue expected(String field, String expected, JsonValue found) {
        // A secret of the wrong type is still a secret.
        String text = field.matches("(?i).*(password|key|passphrase)") ? "something else" : found.toString();
        String shown = BadValue.shorten(text);
        problems.add(
                new Problem(field, "expected " + expected + ", found " + (text.equals("null") ? "nothing" : shown)));
        return found;
    }

    private static String child(String field, String key) {
        return field.isEmpty() ? key : field + "." + key;
    }
}
