package io.filebus.api;

import io.filebus.project.Documents;
import io.filebus.runtime.Health;
import jakarta.inject.Inject;
import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;

/** {@code /health}, with what it finds, and the two addresses below it that are open and tell nothing more than their status. */
@WebServlet({"/health", "/health/ready", "/health/live"})
public class HealthServlet extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Inject
    private transient Health health;

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        var body = Documents.JSON.createObjectBuilder();
        boolean up = switch (request.getServletPath()) {
            case "/health/live" -> health.damage().isEmpty();
            case "/health/ready" -> health.ready();
            default -> {
                var checks = Documents.JSON.createArrayBuilder();
                health.checks()
                        .forEach(check -> checks.add(Documents.JSON
                                .createObjectBuilder()
                                .add("name", check.name())
                                .add("status", status(check.up()))
                                .add("detail", check.detail())));
                body.add("checks", checks);
                yield health.ready();
            }
        };
        response.setStatus(up ? HttpServletResponse.SC_OK : HttpServletResponse.SC_SERVICE_UNAVAILABLE);
        response.setContentType("application/json");
        response.getOutputStream()
                .write(body.add("status", status(up)).build().toString().getBytes(StandardCharsets.UTF_8));
    }

    private static String status(boolean up) {
        return up ? "UP" : "DOWN";
    }
}
