package io.filebus.api;

import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;
import java.util.Map;

/** The REST interface. Its resources only adapt the services that the pages use too. */
@ApplicationPath("api")
public class Api extends Application {
    static final String JSON_LINES = "application/x-ndjson; charset=UTF-8";

    /** OpenAPI describes the calls, so Jersey need not. */
    @Override
    public Map<String, Object> getProperties() {
        return Map.of("jersey.config.server.wadl.disableWadl", true);
    }
}
