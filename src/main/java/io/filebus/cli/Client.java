package io.filebus.cli;

import io.filebus.home.Environment;
import io.filebus.project.Documents;
import io.filebus.project.InvalidException;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The server that a command talks to. Its token is never on the command line, where other users could see it. */
final class Client {
    /** The exit status when the server cannot be reached, or lets the caller do nothing. */
    static final int NO_SERVER = 4;

    private static final Duration CONNECT = Duration.ofSeconds(10);
    private static final int NOT_FOUND = 404;

    /** Ends a command, with a message and an exit status. */
    static final class Failure extends Exception {
        private static final long serialVersionUID = 1;

        final int status;

        Failure(int status, String message) {
            super(message);
            this.status = status;
        }

        int report() {
            Console.tell(String.valueOf(getMessage()));
            return status;
        }
    }

    /** A document or a run, with its version if it has one. */
    record Answer(JsonValue json, String version) {}

    @Option(
            names = "--url",
            paramLabel = "URL",
            description =
                    "The server. Default: FILEBUS_URL, or http://127.0.0.1:8080. The token is read from FILEBUS_API_TOKEN.")
    private @Nullable String url;

    private final Environment environment = new Environment(System.getenv());
    private @Nullable HttpClient http;

    Environment environment() {
        return environment;
    }

    static String segment(String name) {
        return URLEncoder.encode(name, StandardCharsets.UTF_8).replace("+", "%20");
    }

    /** Fails unless the server is there and takes the token. */
    void check() throws Failure {
        call("GET", "/runs?limit=0", "");
    }

    Optional<Answer> find(String path) throws Failure {
        HttpResponse<String> response = send("GET", path, "");
        return response.statusCode() == NOT_FOUND ? Optional.empty() : Optional.of(answer(response));
    }

    /** A request that the server turns down is a failure with the status of wrong usage. */
    Answer call(String method, String path, String body) throws Failure {
        return answer(send(method, path, body));
    }

    private String address() {
        return Optional.ofNullable(url)
                .or(() -> environment.get("URL"))
                .orElse("http://127.0.0.1:8080")
                .replaceFirst("/+$", "");
    }

    private HttpResponse<String> send(String method, String path, String body) throws Failure {
        String token = environment
                .get("API_TOKEN")
                .map(String::strip)
                .filter(text -> text.matches("[ -~]+"))
                .orElseThrow(() -> new Failure(Console.WRONG_USAGE, "Set FILEBUS_API_TOKEN to a token of the server."));
        if (http == null) {
            http = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .connectTimeout(CONNECT)
                    .build();
        }
        try {
            var request = HttpRequest.newBuilder(URI.create(address() + "/api" + path))
                    .timeout(path.endsWith("wait=true") ? Duration.ofDays(365) : Duration.ofMinutes(2))
                    .header("Authorization", "Bearer " + token)
                    .header("Content-Type", "application/json")
                    .method(method, HttpRequest.BodyPublishers.ofString(body));
            return http.send(request.build(), HttpResponse.BodyHandlers.ofString(StandardCharsets.UTF_8));
        } catch (IllegalArgumentException e) {
            throw new Failure(
                    Console.WRONG_USAGE,
                    "Expected the server's URL, such as http://127.0.0.1:8080, found " + address());
        } catch (ConnectException e) {
            throw new Failure(
                    NO_SERVER, "No server answers at " + address() + ". Start one with filebus serve, or give --url.");
        } catch (IOException | InterruptedException e) {
            throw new Failure(NO_SERVER, "The call to " + address() + " failed: " + e.getMessage());
        }
    }

    private Answer answer(HttpResponse<String> response) throws Failure {
        int status = response.statusCode();
        if (status == 401) {
            throw new Failure(NO_SERVER, address() + " does not accept the token in FILEBUS_API_TOKEN.");
        }
        try {
            JsonValue json = Documents.parse(response.body());
            if (status / 100 == 2) {
                return new Answer(
                        json, response.headers().firstValue("ETag").orElse("").replaceAll("\\D", ""));
            }
            if (json instanceof JsonObject problem && problem.get("detail") instanceof JsonString detail) {
                throw new Failure(
                        status / 100 == 4 && status != 403 ? Console.WRONG_USAGE : NO_SERVER, detail.getString());
            }
        } catch (InvalidException e) {
            // It is no answer of Filebus's, as is said below.
        }
        throw new Failure(
                NO_SERVER, address() + " answered " + status + ", and not as a working Filebus does. Check the URL.");
    }
}
