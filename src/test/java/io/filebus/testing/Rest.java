package io.filebus.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.project.Documents;
import jakarta.json.JsonObject;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;

/** Calls the REST interface as a user's script would. In a body, {@code '} stands for {@code "}, and {@code `} for {@code '}. */
public record Rest(String url, String token) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    /** An answer. */
    public record Answer(int status, String type, String body) {
        /** This answer, which must be a success. */
        public Answer ok() {
            assertThat(status).as(body).isBetween(200, 299);
            return this;
        }

        public JsonObject json() {
            return Documents.parse(body).asJsonObject();
        }

        public List<JsonObject> array() {
            return Documents.parse(ok().body).asJsonArray().getValuesAs(JsonObject.class);
        }

        public List<JsonObject> objects() {
            return ok().body
                    .lines()
                    .map(line -> Documents.parse(line).asJsonObject())
                    .toList();
        }

        /** JSON Lines, with {@code '} for {@code "}. */
        public List<String> lines() {
            return ok().body.lines().map(line -> line.replace('"', '\'')).toList();
        }
    }

    public Answer get(String path) {
        return call("GET", path, "");
    }

    public Answer put(String path, String body) {
        return call("PUT", path, body);
    }

    public Answer post(String path, String body) {
        return call("POST", path, body);
    }

    public Answer delete(String path) {
        return call("DELETE", path, "");
    }

    /** {@code path} is under {@code /api}. Headers are given as names and values in turn. */
    public Answer call(String method, String path, String body, String... headers) {
        var request = HttpRequest.newBuilder(URI.create(url + "/api" + path))
                .timeout(Duration.ofMinutes(5))
                .header("Content-Type", "application/json")
                .method(
                        method,
                        HttpRequest.BodyPublishers.ofString(
                                body.replace('\'', '"').replace('`', '\'')));
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        if (headers.length > 0) {
            request.headers(headers);
        }
        var response = Server.unchecked(() -> HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString()));
        return new Answer(
                response.statusCode(),
                response.headers().firstValue("Content-Type").orElse(""),
                response.body());
    }

    /** Saves a database connection under a new name, and returns the name. */
    public String connect(Database database) {
        String name = Server.unique("db");
        String document = Documents.write(
                new io.filebus.project.Connection.Database(database.url(), database.user(), database.password()));
        put("/connections/" + name, document.replace('\'', '`')).ok();
        return name;
    }
}
