package io.filebus.project;

import jakarta.json.JsonValue;
import jakarta.json.bind.annotation.JsonbSubtype;
import jakarta.json.bind.annotation.JsonbTypeInfo;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What starts a run of an enabled project. */
@JsonbTypeInfo(
        key = "type",
        value = {
            @JsonbSubtype(alias = "file", type = Trigger.File.class),
            @JsonbSubtype(alias = "cron", type = Trigger.Cron.class),
            @JsonbSubtype(alias = "queue", type = Trigger.Queue.class),
            @JsonbSubtype(alias = "postgres", type = Trigger.Postgres.class)
        })
public sealed interface Trigger {
    /** Values that the trigger gives to every run it starts. */
    @Nullable
    Map<String, JsonValue> parameters();

    /**
     * A ready file in the folder of an {@code inputFile}.
     *
     * @param operator may be left out if the project has one {@code inputFile}
     * @param notifications whether change notifications hasten the polling
     */
    record File(
            @Nullable String operator,
            @Nullable Integer pollSeconds,
            @Nullable Boolean notifications,
            @Nullable Map<String, JsonValue> parameters)
            implements Trigger {}

    /** A schedule of five cron fields, or six with seconds first, in a time zone that defaults to the server's. */
    record Cron(
            String expression,
            @Nullable String zone,
            @Nullable Map<String, JsonValue> parameters) implements Trigger {}

    /** A message on a queue of Filebus's broker, by default the one with the project's name. Its body is the parameters. */
    record Queue(@Nullable String queue, @Nullable Map<String, JsonValue> parameters) implements Trigger {}

    /** A PostgreSQL notification. Its payload is the parameters. */
    record Postgres(
            String connection, String channel, @Nullable Map<String, JsonValue> parameters) implements Trigger {}
}
