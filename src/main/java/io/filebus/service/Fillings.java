package io.filebus.service;

import io.filebus.project.InvalidException;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.project.Trigger;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What a setting with parameters is known to become, before any run gives values of its own. */
final class Fillings {
    private Fillings() {}

    /** For a run by hand and for each trigger, with the kept values and, since those can be reset, without them. */
    static Set<String> of(String setting, Project project, Map<String, JsonValue> kept) {
        Map<String, JsonValue> defaults = new HashMap<>();
        project.declaredParameters()
                .forEach(each ->
                        defaults.put(each.name(), Objects.requireNonNullElse(each.defaultValue(), JsonValue.NULL)));
        List<Map<String, JsonValue>> starts = new ArrayList<>(List.of(Map.of()));
        project.triggersOf(Trigger.class)
                .forEach(trigger -> starts.add(Objects.requireNonNullElse(trigger.parameters(), Map.of())));
        Set<String> filled = new HashSet<>();
        for (Map<String, JsonValue> given : starts) {
            for (Map<String, JsonValue> remembered : List.of(kept, Map.<String, JsonValue>of())) {
                try {
                    filled.add(Parameters.unset(project)
                            .with(defaults)
                            .with(remembered)
                            .with(given)
                            .fill(setting));
                } catch (InvalidException e) {
                    // Only a run can give the value that is missing.
                }
            }
        }
        return filled;
    }
}
