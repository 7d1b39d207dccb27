package io.filebus.web.designer;

import io.filebus.project.Operator;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Named;
import java.util.List;
import java.util.Map;

/** The operators that can be added. */
@Named
@ApplicationScoped
public class Palette {
    /** The types in a role: {@code input}, {@code step} or {@code output}. */
    public List<String> types(String role) {
        return Key.members(Operator.class).entrySet().stream()
                .filter(member -> role(member.getValue()).equals(role))
                .map(Map.Entry::getKey)
                .toList();
    }

    public String describe(String type) {
        return Wording.of("operator." + type).help();
    }

    static String role(Class<?> type) {
        return Draft.isInput(type) ? "input" : Draft.isOutput(type) ? "output" : "step";
    }
}
