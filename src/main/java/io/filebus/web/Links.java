package io.filebus.web;

import io.filebus.incident.IncidentView;
import io.filebus.store.Incident;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.faces.context.FacesContext;
import jakarta.inject.Named;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The addresses of pages. */
@Named
@ApplicationScoped
public class Links {
    /** A path with a query, from names and values in turn. Empty values are left out. */
    public static String to(String path, @Nullable Object... namesAndValues) {
        Map<String, String> query = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            query.put(String.valueOf(namesAndValues[i]), Objects.toString(namesAndValues[i + 1], ""));
        }
        return to(path, query);
    }

    static String to(String path, Map<String, String> query) {
        var link = new StringJoiner("&", path + "?", "").setEmptyValue(path);
        query.forEach((name, value) -> {
            if (!value.isEmpty()) {
                link.add(encoded(name) + "=" + encoded(value));
            }
        });
        return link.toString();
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }

    /** Sends the browser there, in answer to this request. */
    public static void open(String link) {
        try {
            FacesContext.getCurrentInstance().getExternalContext().redirect(link);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String project(String name) {
        return to("/project.xhtml", "name", name);
    }

    public String designer(String project) {
        return to("/designer.xhtml", "project", project);
    }

    public String run(long id) {
        return to("/run.xhtml", "id", id);
    }

    public String file(long id) {
        return to("/file.xhtml", "id", id);
    }

    /** The link to a line of a file, or null if the ledger has no such file. {@code name} is as rows give it. */
    static @Nullable String line(@Nullable Long file, String name, long line) {
        return file == null
                ? null
                : to("/file.xhtml", "id", file, "line", line, "entry", name.contains("!") ? name : null);
    }

    /** A path with a query of one value, for EL, which cannot call {@link #to}. */
    public String page(String path, String name, Object value) {
        return to(path, name, value);
    }

    /** The page on which an incident can be mended. */
    public String incident(IncidentView incident) {
        boolean ofFiles = incident.kind() == Incident.Kind.REFUSED || incident.kind() == Incident.Kind.HELD;
        if (ofFiles && incident.count() > 1) {
            return to(
                    "/files.xhtml",
                    "project",
                    incident.project(),
                    "state",
                    incident.kind().word());
        }
        if (incident.kind() == Incident.Kind.REJECTS && incident.run() != null) {
            return run(incident.run());
        }
        if (incident.file() != null) {
            return file(incident.file());
        }
        return incident.run() != null ? run(incident.run()) : project(incident.project());
    }
}
