package io.filebus.project;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The project document. Here and in the records below it, null means that the user left the key out; the methods
 * beside the components give the value in force.
 *
 * @param enabled whether the triggers fire; a project can always be run by hand
 * @param alertTo e-mail addresses that get this project's alerts, besides those that get all
 */
@RecordBuilder
public record Project(
        @Nullable Boolean enabled,
        @Nullable String description,
        @Nullable List<Parameter> parameters,
        List<Operator> operators,
        @Nullable List<Trigger> triggers,
        @Nullable List<Deadline> deadlines,
        @Nullable List<Sequence> sequences,
        @Nullable List<String> alertTo,
        @Nullable Retention retention)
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

    /** Whether anything but a person or a call starts its runs. */
    public boolean triggered() {
        return live() && !triggersOf(Trigger.class).isEmpty();
    }

    public Optional<Trigger.File> fileTrigger(InputFile input) {
        return triggersOf(Trigger.File.class).stream()
                .filter(trigger ->
                        trigger.operator() == null || trigger.operator().equals(input.name()))
                .findFirst();
    }

    /** The triggers by the keys that name them in runs and in the project's state, and that stay as others come and go. */
    public Map<String, Trigger> triggersByKey() {
        Map<String, Trigger> byKey = new LinkedHashMap<>();
        for (Trigger trigger : triggersOf(Trigger.class)) {
            String key = switch (trigger) {
                case Trigger.File file -> "file " + Objects.toString(file.operator(), "");
                case Trigger.Cron cron -> "cron " + cron.expression() + " " + Objects.toString(cron.zone(), "");
                case Trigger.Queue queue -> "queue " + Objects.toString(queue.queue(), "");
                case Trigger.Postgres postgres -> "postgres " + postgres.connection() + " " + postgres.channel();
            };
            for (int n = 1; byKey.putIfAbsent(n == 1 ? key.strip() : key.strip() + " #" + n, trigger) != null; ) {
                n++;
            }
        }
        return byKey;
    }
}
