package io.filebus.api;

import static io.filebus.project.Documents.JSON;

import io.filebus.home.Node;
import io.filebus.project.Documents;
import jakarta.json.JsonArrayBuilder;
import jakarta.json.JsonObject;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Describes the resources in OpenAPI 3.1. Payara's own description gets enums, times and documents wrong. */
final class OpenApi {
    private final Schemas schemas = new Schemas();
    private final Map<String, JsonObjectBuilder> paths = new TreeMap<>();

    private OpenApi() {}

    static JsonObject describe(List<? extends Class<?>> resources) {
        var api = new OpenApi();
        for (Class<?> resource : resources) {
            Stream.of(resource.getMethods())
                    .sorted(Comparator.comparing(Method::getName))
                    .forEach(api::add);
        }
        var paths = JSON.createObjectBuilder();
        api.paths.forEach(paths::add);
        return one("openapi", "3.1.0")
                .add("info", one("title", "Filebus").add("version", Node.version()))
                .add("security", Documents.parse("[{\"token\":[]}]"))
                .add("paths", paths)
                .add(
                        "components",
                        one("securitySchemes", one("token", one("type", "http").add("scheme", "bearer")))
                                .add("schemas", api.schemas.named()))
                .build();
    }

    private void add(Method method) {
        Class<?> resource = method.getDeclaringClass();
        Stream.of(method.getAnnotations())
                .map(annotation -> annotation.annotationType().getAnnotation(HttpMethod.class))
                .filter(Objects::nonNull)
                .forEach(verb -> paths.computeIfAbsent(
                                "/api" + path(resource) + path(method), key -> JSON.createObjectBuilder())
                        .add(verb.value().toLowerCase(Locale.ROOT), operation(method)));
    }

    private static String path(AnnotatedElement element) {
        Path path = element.getAnnotation(Path.class);
        return path == null ? "" : "/" + path.value();
    }

    private JsonObjectBuilder operation(Method method) {
        String tag = StringUtils.uncapitalize(
                method.getDeclaringClass().getSimpleName().replace("Resource", ""));
        JsonArrayBuilder parameters = JSON.createArrayBuilder();
        for (var parameter : method.getParameters()) {
            addParameter(parameter, parameter.getType(), parameters);
            if (parameter.isAnnotationPresent(BeanParam.class)) {
                Stream.of(parameter.getType().getDeclaredFields())
                        .forEach(field -> addParameter(field, field.getType(), parameters));
            }
        }
        JsonObjectBuilder operation = one("operationId", tag + StringUtils.capitalize(method.getName()))
                .add("tags", JSON.createArrayBuilder().add(tag))
                .add("parameters", parameters);
        Takes takes = method.getAnnotation(Takes.class);
        if (takes != null) {
            operation.add("requestBody", content(MediaType.APPLICATION_JSON, takes.value()));
        }
        return operation.add(
                "responses",
                one("2XX", success(method).add("description", "Done."))
                        .add(
                                "default",
                                content("application/problem+json", Problems.Body.class)
                                        .add("description", "Not done.")));
    }

    private void addParameter(AnnotatedElement element, Class<?> type, JsonArrayBuilder parameters) {
        for (var annotation : element.getAnnotations()) {
            JsonObjectBuilder parameter = switch (annotation) {
                case PathParam path ->
                    one("name", path.value()).add("in", "path").add("required", true);
                case QueryParam query -> one("name", query.value()).add("in", "query");
                case HeaderParam header -> one("name", header.value()).add("in", "header");
                default -> null;
            };
            if (parameter != null) {
                parameters.add(parameter.add("schema", schemas.of(type)));
            }
        }
    }

    private JsonObjectBuilder success(Method method) {
        if (method.getReturnType() == void.class) {
            return JSON.createObjectBuilder();
        }
        Produces produces = method.getAnnotation(Produces.class);
        // A stream of lines is given whatever the caller accepts.
        String media = produces == null
                ? MediaType.APPLICATION_JSON
                : produces.value()[0].replace(MediaType.WILDCARD, Api.JSON_LINES);
        Gives gives = method.getAnnotation(Gives.class);
        // A String is JSON that the resource has written itself.
        Type returned = method.getReturnType() == String.class ? JsonValue.class : method.getGenericReturnType();
        return content(media, gives == null ? new Type[] {returned} : gives.value());
    }

    private JsonObjectBuilder content(String media, Type... types) {
        JsonArrayBuilder parts = JSON.createArrayBuilder();
        Stream.of(types).map(schemas::of).forEach(parts::add);
        JsonObjectBuilder schema = types.length == 1
                ? schemas.of(types[0])
                : JSON.createObjectBuilder().add("allOf", parts);
        return one("content", one(media, one("schema", schema)));
    }

    private static JsonObjectBuilder one(String key, JsonObjectBuilder value) {
        return JSON.createObjectBuilder().add(key, value);
    }

    private static JsonObjectBuilder one(String key, String value) {
        return JSON.createObjectBuilder().add(key, value);
    }
}
