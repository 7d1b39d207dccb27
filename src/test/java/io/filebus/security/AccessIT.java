package io.filebus.security;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import io.filebus.project.Documents;
import io.filebus.store.Role;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import io.filebus.testing.Session;
import io.filebus.testing.User;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.ws.rs.HttpMethod;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/**
 * Walks every REST call and every page, for each role and for nobody. Unless it is listed here, what reads is for
 * viewers and what does not is for administrators.
 */
class AccessIT {
    private static final Pattern READ_BY_ADMINISTRATORS = Pattern.compile("GET /(users|audit|backup|catalog)\\b.*");
    private static final Pattern DONE_BY_OPERATORS =
            Pattern.compile("POST (/(files|runs|incidents)/.*|/projects/[^/]+/runs|/connections/[^/]+/test)");
    private static final Map<String, Role> PAGES = Map.ofEntries(
            Map.entry("/users.xhtml", Role.ADMINISTRATOR),
            Map.entry("/audit.xhtml", Role.ADMINISTRATOR),
            Map.entry("/catalog.xhtml", Role.ADMINISTRATOR),
            Map.entry("/connection.xhtml", Role.ADMINISTRATOR),
            Map.entry("/start.xhtml", Role.OPERATOR));

    private final Server server = Server.shared();
    private final JsonObject openApi =
            Documents.parse(Session.withToken(server).get("/openapi").body()).asJsonObject();

    /** Such as {@code GET /projects/{name}}. */
    private static List<String> calls() {
        List<String> calls = new ArrayList<>();
        for (JavaClass found : new ClassFileImporter().importPath("target/classes/io/filebus/api")) {
            jakarta.ws.rs.Path root = found.reflect().getAnnotation(jakarta.ws.rs.Path.class);
            for (Method method : root == null ? new Method[0] : found.reflect().getMethods()) {
                jakarta.ws.rs.Path more = method.getAnnotation(jakarta.ws.rs.Path.class);
                Stream.of(method.getAnnotations())
                        .map(annotation -> annotation.annotationType().getAnnotation(HttpMethod.class))
                        .filter(Objects::nonNull)
                        .forEach(verb -> calls.add(
                                verb.value() + " /" + root.value() + (more == null ? "" : "/" + more.value())));
            }
        }
        assertThat(calls).hasSizeGreaterThan(45);
        return calls;
    }

    private static Role needed(String call) {
        if (call.startsWith("GET")) {
            return READ_BY_ADMINISTRATORS.matcher(call).matches() ? Role.ADMINISTRATOR : Role.VIEWER;
        }
        return DONE_BY_OPERATORS.matcher(call).matches() ? Role.OPERATOR : Role.ADMINISTRATOR;
    }

    /** The body is well formed, so that the role is what decides. Nothing can have these names, so nothing changes. */
    private Rest.Answer make(Rest rest, String call) {
        String[] parts = call.split(" ", 2);
        JsonObject operation = openApi.getJsonObject("paths")
                .getJsonObject("/api" + parts[1])
                .getJsonObject(parts[0].toLowerCase(Locale.ROOT));
        String body = operation.containsKey("requestBody")
                ? least(operation.getValue("/requestBody/content/application~1json/schema"))
                : "";
        return rest.call(parts[0], parts[1].replaceAll("\\{(id|version)}", "0").replaceAll("\\{\\w+}", "-"), body);
    }

    /** The least JSON that the schema allows. */
    private String least(JsonValue given) {
        JsonObject schema = given.asJsonObject();
        if (schema.containsKey("$ref")) {
            return least(openApi.getValue(schema.getString("$ref").substring(1)));
        }
        if (schema.containsKey("oneOf")) {
            return least(schema.getJsonArray("oneOf").getFirst());
        }
        if (schema.containsKey("const") || schema.containsKey("enum")) {
            return schema.getValue(schema.containsKey("const") ? "/const" : "/enum/0")
                    .toString();
        }
        return switch (schema.getString("type", "")) {
            case "object" ->
                schema
                        .getOrDefault("required", JsonValue.EMPTY_JSON_ARRAY)
                        .asJsonArray()
                        .getValuesAs(JsonString::getString)
                        .stream()
                        .map(key -> "'" + key + "':" + least(schema.getValue("/properties/" + key)))
                        .collect(Collectors.joining(",", "{", "}"));
            case "array" -> "[]";
            case "string" -> "'2026-01-01T00:00:00Z'";
            case "boolean" -> "false";
            default -> "0";
        };
    }

    @Test
    void everyCallNeedsItsRole() {
        var softly = new SoftAssertions();
        List<String> calls = calls();
        for (Role role : Role.values()) {
            Rest rest = User.create(server, role.word()).rest();
            for (String call : calls) {
                int status = make(rest, call).status();
                if (role.includes(needed(call))) {
                    softly.assertThat(status).as("%s as %s", call, role).isIn(200, 202, 204, 400, 404, 409);
                } else {
                    softly.assertThat(status).as("%s as %s", call, role).isEqualTo(403);
                }
            }
        }
        for (String token : Arrays.asList(null, "wrong")) {
            calls.forEach(call -> softly.assertThat(
                            make(new Rest(server.url(), token), call).status())
                    .as("%s with the token %s", call, token)
                    .isEqualTo(401));
        }
        softly.assertAll();
    }

    @Test
    void everyPageNeedsItsRole() throws IOException {
        List<String> pages;
        try (Stream<Path> files = Files.walk(Path.of("webapp"))) {
            pages = files.map(file -> file.toString().substring("webapp".length()))
                    .filter(page ->
                            page.endsWith(".xhtml") && !page.startsWith("/WEB-INF") && !page.startsWith("/resources"))
                    .filter(page -> !page.equals("/login.xhtml"))
                    .toList();
        }
        assertThat(pages).contains("/users.xhtml", "/dashboard.xhtml");
        var softly = new SoftAssertions();
        for (Role role : Role.values()) {
            Session session =
                    Session.of(server, User.create(server, role.word()).name(), User.PASSWORD);
            for (String page : pages) {
                var status = softly.assertThat(session.status(page)).as("%s as %s", page, role);
                if (role.includes(PAGES.getOrDefault(page, Role.VIEWER))) {
                    status.isIn(200, 400, 404);
                } else {
                    status.isEqualTo(403);
                }
            }
            softly.assertThat(session.status("/api/projects"))
                    .as("a session is no token")
                    .isEqualTo(401);
        }
        for (String page : pages) {
            for (String method : List.of("GET", "POST")) {
                softly.assertThat(new Session(server)
                                .send(method, page, "")
                                .headers()
                                .firstValue("Location")
                                .orElse(""))
                        .as("%s %s as nobody", method, page)
                        .startsWith("/login.xhtml?next=");
            }
        }
        softly.assertAll();
    }

    @Test
    void onlyReadinessAndLivenessAreOpen() {
        var nobody = new Session(server);
        for (String path : List.of("/health", "/health/started", "/metrics", "/metrics/base", "/openapi")) {
            assertThat(nobody.status(path)).as(path).isEqualTo(401);
        }
        assertThat(nobody.get("/health/ready").body()).isEqualTo("{\"status\":\"UP\"}");
        assertThat(nobody.status("/health/live")).isEqualTo(200);
    }

    @Test
    void openApiDescribesTheDocuments() {
        assertThat(openApi.getValue("/paths/~1api~1projects~1{name}/put/requestBody")
                        .toString())
                .contains("project.Project");
        JsonValue input = openApi.getValue("/components/schemas/project.InputFile");
        assertThat(input.toString()).contains("\"bookmark\"");
        assertThat(least(input))
                .startsWith("{'type':\"inputFile\",'name':")
                .contains("'connection':")
                .doesNotContain("mask");
    }
}
