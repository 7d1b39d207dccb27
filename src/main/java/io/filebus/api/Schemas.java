package io.filebus.api;

import static io.filebus.project.Documents.JSON;

import io.filebus.bus.Word;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import jakarta.json.bind.annotation.JsonbProperty;
import jakarta.json.bind.annotation.JsonbSubtype;
import jakarta.json.bind.annotation.JsonbTypeInfo;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import org.jspecify.annotations.Nullable;

/** JSON Schemas of records as {@code Documents} binds them. Each record is described once, under its name. */
final class Schemas {
    private static final Map<Class<?>, String> SCALARS = Map.of(
            String.class, "string",
            Boolean.class, "boolean",
            Integer.class, "integer",
            Long.class, "integer",
            Double.class, "number",
            BigDecimal.class, "number",
            JsonObject.class, "object");

    private final Map<String, JsonObject> named = new TreeMap<>();

    JsonObject named() {
        return JSON.createObjectBuilder(named).build();
    }

    /** An empty schema, which allows anything, for a type that has no other. */
    JsonObjectBuilder of(Type type) {
        JsonObjectBuilder schema = JSON.createObjectBuilder();
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            if (generic.getRawType() == Map.class) {
                return schema.add("type", "object").add("additionalProperties", of(arguments[1]));
            }
            return Collection.class.isAssignableFrom((Class<?>) generic.getRawType())
                    ? schema.add("type", "array").add("items", of(arguments[0]))
                    : schema;
        }
        if (!(type instanceof Class<?> plain)) {
            return schema;
        }
        if (plain.isEnum()) {
            return schema.add(
                    "enum",
                    JSON.createArrayBuilder(Stream.of(plain.getEnumConstants())
                            .map(constant -> constant instanceof Word word ? word.word() : constant.toString())
                            .toList()));
        }
        if (plain.isRecord() || plain.isAnnotationPresent(JsonbTypeInfo.class)) {
            return reference(plain, Map.of());
        }
        if (plain == Instant.class) {
            return schema.add("type", "string").add("format", "date-time");
        }
        String scalar = SCALARS.get(ClassUtils.primitiveToWrapper(plain));
        return scalar == null ? schema : schema.add("type", scalar);
    }

    /** {@code fixed} has the key that tells a member of a family from the others. */
    private JsonObjectBuilder reference(Class<?> type, Map<String, String> fixed) {
        String name = type.getName().replace("io.filebus.", "").replace('$', '.');
        // Entered first, since a record may hold others of its kind.
        if (named.putIfAbsent(name, JsonValue.EMPTY_JSON_OBJECT) == null) {
            named.put(name, type.isRecord() ? object(type, fixed) : family(type.getAnnotation(JsonbTypeInfo.class)));
        }
        return JSON.createObjectBuilder().add("$ref", "#/components/schemas/" + name);
    }

    private JsonObject family(JsonbTypeInfo family) {
        var members = JSON.createArrayBuilder();
        for (JsonbSubtype member : family.value()) {
            members.add(reference(member.type(), Map.of(family.key(), member.alias())));
        }
        return JSON.createObjectBuilder().add("oneOf", members).build();
    }

    private JsonObject object(Class<?> type, Map<String, String> fixed) {
        var properties = JSON.createObjectBuilder();
        var required = JSON.createArrayBuilder(fixed.keySet());
        fixed.forEach(
                (key, word) -> properties.add(key, JSON.createObjectBuilder().add("const", word)));
        for (RecordComponent component : type.getRecordComponents()) {
            JsonbProperty renamed = component.getAccessor().getAnnotation(JsonbProperty.class);
            String key = renamed == null ? component.getName() : renamed.value();
            JsonObjectBuilder schema = of(component.getGenericType());
            if (component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                var either = JSON.createArrayBuilder()
                        .add(schema)
                        .add(JSON.createObjectBuilder().add("type", "null"));
                properties.add(key, JSON.createObjectBuilder().add("anyOf", either));
            } else {
                properties.add(key, schema);
                required.add(key);
            }
        }
        return JSON.createObjectBuilder()
                .add("type", "object")
                .add("properties", properties)
                .add("required", required)
                .build();
    }
}
