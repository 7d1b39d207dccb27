package io.filebus.project;

import jakarta.json.JsonValue;
import jakarta.json.bind.annotation.JsonbProperty;
import org.jspecify.annotations.Nullable;

/** A value that a run is given, or works out on its way. */
public record Parameter(
        String name,
        ParameterType type,
        @Nullable Boolean required,
        @JsonbProperty("default") @Nullable JsonValue defaultValue,
        @Nullable String description) {}
