package io.filebus.api;

import io.filebus.project.Documents;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import jakarta.ws.rs.ext.ContextResolver;
import jakarta.ws.rs.ext.Provider;

/** How answers are written: every key is there, also if its value is null. */
@Provider
public class Binding implements ContextResolver<Jsonb> {
    static final Jsonb JSONB = JsonbBuilder.create(Documents.configuration().withNullValues(true));

    @Override
    public Jsonb getContext(Class<?> type) {
        return JSONB;
    }
}
