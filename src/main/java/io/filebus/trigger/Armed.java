package io.filebus.trigger;

import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.project.Documents;
import io.filebus.project.InvalidException;
import io.filebus.project.Project;
import io.filebus.project.Trigger;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A trigger of an enabled project, with the key that names it there. */
record Armed<T extends Trigger>(Saved<Project> project, String key, T trigger) {
    /** Unique among the triggers of all projects. */
    String name() {
        return "fire " + key + " of " + project.name();
    }

    /** The trigger's own values, overlaid with those that came with one firing. */
    Map<String, JsonValue> parameters(Map<String, JsonValue> fired) {
        Map<String, JsonValue> values = new HashMap<>(Objects.requireNonNullElse(trigger.parameters(), Map.of()));
        values.putAll(fired);
        return values;
    }

    /** The values in a message or a notification: a JSON object of them, or nothing at all. */
    Map<String, JsonValue> parameters(@Nullable String body) {
        if (body == null || body.isBlank()) {
            return parameters(Map.of());
        }
        if (!(Documents.parse(body) instanceof JsonObject object)) {
            throw new InvalidException("", "expected a JSON object of parameters");
        }
        return parameters(object.size() == 1 && object.get("parameters") instanceof JsonObject inner ? inner : object);
    }

    Run.Request request(Run.Cause cause, List<Long> files) {
        return new Run.Request(Run.Kind.LOAD, cause, key, files);
    }

    boolean started(Run run) {
        return run.startedBy().equals(key);
    }
}
