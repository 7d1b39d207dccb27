package io.filebus.web;

import jakarta.faces.application.Resource;
import jakarta.faces.application.ResourceHandler;
import jakarta.faces.application.ResourceHandlerWrapper;
import jakarta.faces.application.ResourceWrapper;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Serves the PrimeFaces theme with the variables of {@code filebus.css} for its colours, so that it is both light and
 * dark, and with an empty spoken text for each icon, which would otherwise be part of its button's name.
 */
public final class Theme extends ResourceHandlerWrapper {
    private static final Pattern COLOUR = Pattern.compile("#\\p{XDigit}{3,6}\\b");
    private static final Pattern ICON = Pattern.compile("content:\"(\\\\e\\p{XDigit}{3}|\\p{Co})\"");
    private static final Map<String, String> VARIABLES = Map.ofEntries(
            Map.entry("#fff", "surface"),
            Map.entry("#ffffff", "surface"),
            Map.entry("#f8f9fa", "ground"),
            Map.entry("#e9ecef", "hover"),
            Map.entry("#dee2e6", "line"),
            Map.entry("#ced4da", "edge"),
            Map.entry("#495057", "text"),
            Map.entry("#6c757d", "muted"),
            Map.entry("#607d8b", "muted"),
            Map.entry("#2196f3", "accent"),
            Map.entry("#01579b", "accent"),
            Map.entry("#e3f2fd", "accent-soft"),
            Map.entry("#b3e5fc", "accent-soft"),
            Map.entry("#689f38", "good"),
            Map.entry("#7f6003", "warn"),
            Map.entry("#ffecb3", "warn-soft"),
            Map.entry("#f44336", "bad"),
            Map.entry("#d32f2f", "bad"),
            Map.entry("#b71c1c", "bad"),
            Map.entry("#ffcdd2", "bad-soft"));

    public Theme(ResourceHandler wrapped) {
        super(wrapped);
    }

    @Override
    public @Nullable Resource createResource(String name, @Nullable String library) {
        Resource resource = super.createResource(name, library);
        return resource != null && (name.equals("theme.css") || name.endsWith("primeicons.css"))
                ? new Repainted(resource)
                : resource;
    }

    private static final class Repainted extends ResourceWrapper {
        Repainted(Resource wrapped) {
            super(wrapped);
        }

        @Override
        public InputStream getInputStream() throws IOException {
            try (InputStream in = super.getInputStream()) {
                String css = COLOUR.matcher(new String(in.readAllBytes(), StandardCharsets.UTF_8))
                        .replaceAll(colour -> {
                            String variable = VARIABLES.get(colour.group().toLowerCase(Locale.ROOT));
                            return variable == null ? colour.group() : "var(--" + variable + ")";
                        });
                return new ByteArrayInputStream(
                        ICON.matcher(css).replaceAll("$0;$0/\"\"").getBytes(StandardCharsets.UTF_8));
            }
        }
    }
}
