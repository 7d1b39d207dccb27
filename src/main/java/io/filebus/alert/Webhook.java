package io.filebus.alert;

import io.filebus.home.Environment;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import javax.net.ssl.SSLException;

/** Posts to the webhook. Its URL is a secret, so no fault is passed on in its own words. */
final class Webhook {
    static final String VARIABLE = "ALERT_WEBHOOK";

    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    private Webhook() {}

    static void call(Environment environment, String json) throws IOException {
        String url =
                environment.get(VARIABLE).orElseThrow(() -> new IOException("FILEBUS_" + VARIABLE + " is not set."));
        int status;
        try (HttpClient client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(TIMEOUT)
                .build()) {
            var request = HttpRequest.newBuilder(URI.create(url.strip()))
                    .timeout(TIMEOUT)
                    .header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(json));
            HttpResponse<InputStream> response =
                    client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
            response.body().close();
            status = response.statusCode();
        } catch (IOException | IllegalArgumentException e) {
            throw new IOException(explain(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("The call of the webhook was interrupted.", e);
        }
        if (status / 100 != 2) {
            throw new IOException(
                    "The webhook answered " + status + (status / 100 == 3 ? ", and redirects are not followed." : "."));
        }
    }

    private static String explain(Exception fault) {
        return switch (fault) {
            case IllegalArgumentException e -> "FILEBUS_" + VARIABLE + " is not an http or https URL.";
            case HttpTimeoutException e -> "The webhook did not answer within " + TIMEOUT.toSeconds() + " s.";
            case ConnectException e -> "The webhook cannot be reached.";
            case SSLException e ->
                "No secure connection to the webhook could be made. Check that Java trusts its certificate.";
            default -> "The webhook broke the connection off.";
        };
    }
}
