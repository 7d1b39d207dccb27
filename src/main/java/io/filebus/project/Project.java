package io.filebus.project;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The project document. Here and in the records below it, null means that the user left the key out; the methods
 * beside the components give the value in force.
 *
 * @param enabled whether the triggers fire; a project can always be run by hand
 */
@RecordBuilder
public record Project(
        @Nullable Boolean enabled,
        @Nullable String description,
        @Nullable List<Parameter> parameters,
        List<Operator> operators,
        @Nullable List<Trigger> triggers)
        implements ProjectBuilder.With {

    public boolean live() {
        return Boolean.TRUE.equals(enabled);
    }

    public List<Parameter> declaredParameters() {
        return parameters == null ? List.of() : parameters;
    }

    public <T extends Operator> List<T> operatorsOf(Class<T> type) {
        return operators.stream().filter(type::isInstance).map(type::cast).toList();
    }

    public Optional<Operator> operator(String name) {
        return operators.stream()
                .filter(operator -> operator.name().equals(name))
                .findFirst();
    }

    public <T extends Trigger> List<T> triggersOf(Class<T> type) {
        return triggers == null
                ? List.of()
                : triggers.stream().filter(type::isInstance).map(type::cast).toList();
    }
}
