package io.filebus.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;

/** A person's session without a browser: it keeps the cookie, and follows no redirect. */
public final class Session {
    private static final HttpClient PLAIN =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final HttpClient http;
    private final String url;
    private final List<String> headers;
    private String cookie = "";

    public Session(Server server) {
        this(PLAIN, server.url());
    }

    /** Headers are given as names and values in turn, and go with every request. */
    public Session(HttpClient http, String url, String... headers) {
        this.http = http;
        this.url = url;
        this.headers = List.of(headers);
    }

    public static Session of(Server server, String name, String password) {
        var session = new Session(server);
        assertThat(session.logIn(name, password).statusCode()).isEqualTo(302);
        return session;
    }

    /** A redirect if it worked, and else the login page again. */
    public HttpResponse<String> logIn(String name, String password) {
        return send(
                "POST",
                "/login.xhtml",
                "username=" + URLEncoder.encode(name, StandardCharsets.UTF_8) + "&password="
                        + URLEncoder.encode(password, StandardCharsets.UTF_8));
    }

    public HttpResponse<String> get(String path) {
        return send("GET", path, "");
    }

    public int status(String path) {
        return get(path).statusCode();
    }

    public HttpResponse<String> send(String method, String path, String body) {
        var request = HttpRequest.newBuilder(URI.create(url + path))
                .timeout(Duration.ofMinutes(3))
                .header(
                        "Content-Type",
                        path.startsWith("/api") ? "application/json" : "application/x-www-form-urlencoded")
                .header("Cookie", cookie)
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        if (!headers.isEmpty()) {
            request.headers(headers.toArray(String[]::new));
        }
        var response = Server.unchecked(() -> http.send(request.build(), HttpResponse.BodyHandlers.ofString()));
        response.headers().allValues("Set-Cookie").stream()
                .filter(set -> set.startsWith("JSESSIONID="))
                .forEach(set -> cookie = set.replaceFirst(";.*", ""));
        return response;
    }

    /** A program's calls with the server's token, also to addresses outside {@code /api}. */
    public static Session withToken(Server server) {
        return new Session(PLAIN, server.url(), "Authorization", "Bearer " + Server.TOKEN);
    }
}
