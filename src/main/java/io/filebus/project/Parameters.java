package io.filebus.project;

import io.filebus.bus.Values;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The values of a project's parameters at one point of a run. Immutable. */
public final class Parameters {
    /** {@code ${name}} or {@code ${name:pattern}}, as groups 1 and 2. */
    public static final Pattern REFERENCE = Pattern.compile("\\$\\{([^:{}]*+)(?::([^{}]*+))?}");

    /** What the names of archived and written files may use besides parameters. */
    public static final List<String> VARIABLES = List.of("fileName", "name", "extension", "date", "run", "project");

    private final Map<String, Parameter> declared;
    private final Map<String, Object> values;
    private final @Nullable Instant time;

    /**
     * A parameter with the object that defines it.
     *
     * @param operator the operator's name, or null for the project itself
     */
    public record Declared(Parameter parameter, @Nullable String operator) {}

    private Parameters(Map<String, Parameter> declared, Map<String, Object> values, @Nullable Instant time) {
        this.time = time;
        this.declared = declared;
        this.values = values;
    }

    /** The project's own parameters, then those of its operators. */
    public static List<Declared> of(Project project) {
        List<Declared> all = new ArrayList<>();
        project.declaredParameters().forEach(parameter -> all.add(new Declared(parameter, null)));
        for (InputFile input : project.operatorsOf(InputFile.class)) {
            var path = new Parameter(input.pathParameter(), ParameterType.STRING, false, null, "The file to read");
            var files =
                    new Parameter(filesOf(input), ParameterType.ARRAY_STRING, false, null, "The files that were read");
            all.add(new Declared(path, input.name()));
            all.add(new Declared(files, input.name()));
        }
        return all;
    }

    /** The name of the parameter that a run sets to the names of the files that the input has read. */
    public static String filesOf(InputFile input) {
        return input.name() + ".files";
    }

    /** The project's parameters with no values at all, as they are known on save. */
    public static Parameters unset(Project project) {
        Map<String, Parameter> declared = new LinkedHashMap<>();
        of(project).forEach(each -> declared.putIfAbsent(each.parameter().name(), each.parameter()));
        return new Parameters(declared, Map.of(), null);
    }

    /** The values that a run starts with, or an {@link InvalidException} that names each parameter at fault. */
    public static Parameters bind(Project project, Map<String, JsonValue> given) {
        Parameters unset = unset(project);
        List<Problem> problems = new ArrayList<>();
        Map<String, Object> values = unset.typed(given, problems);
        Set<String> setLater = project.operatorsOf(OutputParameters.class).stream()
                .flatMap(output -> output.parameters().stream())
                .map(OutputParameters.Setting::name)
                .collect(Collectors.toSet());
        unset.declared.forEach((name, parameter) -> {
            if (values.containsKey(name)) {
                return;
            }
            if (parameter.defaultValue() != null) {
                values.putAll(unset.typed(Map.of(name, parameter.defaultValue()), problems));
            }
            boolean named =
                    problems.stream().anyMatch(problem -> problem.field().equals(field(name)));
            boolean missing = !values.containsKey(name) && !setLater.contains(name);
            if (missing && !named && Boolean.TRUE.equals(parameter.required())) {
                problems.add(new Problem(field(name), "is required, and has no value"));
            }
        });
        InvalidException.throwIfAny(problems);
        return new Parameters(unset.declared, values, null);
    }

    /** These values with some replaced. A JSON null takes a value away. */
    public Parameters with(Map<String, JsonValue> changes) {
        List<Problem> problems = new ArrayList<>();
        Map<String, Object> changed = new HashMap<>(values);
        changed.keySet().removeAll(changes.keySet());
        changed.putAll(typed(changes, problems));
        InvalidException.throwIfAny(problems);
        return new Parameters(declared, changed, time);
    }

    /** The same, for those of the changes that name a parameter of this project. */
    public Parameters withKnown(Map<String, JsonValue> changes) {
        Map<String, JsonValue> known = new HashMap<>(changes);
        known.keySet().retainAll(declared.keySet());
        return with(known);
    }

    /** These values for a load that began at the given time. */
    public Parameters at(Instant loadTime) {
        return new Parameters(declared, values, loadTime);
    }

    /** When the load began; outside a load, the present time. */
    public Instant time() {
        return time == null ? Instant.now() : time;
    }

    /** The parameters that have a value, in the order declared. */
    public JsonObject json() {
        var json = Documents.JSON.createObjectBuilder();
        declared.keySet().stream()
                .filter(values::containsKey)
                .forEach(name -> json.add(name, JsonValues.json(values.get(name))));
        return json.build();
    }

    /** An instance of the value class of the parameter's type, a list of them for an array, or null. */
    public @Nullable Object value(String name) {
        return values.get(name);
    }

    /** Null if there is no such parameter. */
    public @Nullable ParameterType type(String name) {
        Parameter parameter = declared.get(name);
        return parameter == null ? null : parameter.type();
    }

    public List<String> names() {
        return List.copyOf(declared.keySet());
    }

    /** What to tell a user who named a parameter that is not declared. */
    public String unknown(String name) {
        String known = declared.isEmpty() ? "the project has none" : "there are " + String.join(", ", names());
        return "there is no parameter \"" + name + "\"; " + known;
    }

    public String fill(String setting) {
        return fill(setting, Map.of());
    }

    /** Replaces each reference, once, by a variable or else a parameter. One without a value is invalid. */
    public String fill(String setting, Map<String, Object> variables) {
        if (!setting.contains("${")) {
            return setting;
        }
        return REFERENCE.matcher(setting).replaceAll(reference -> {
            String name = reference.group(1);
            Object value = variables.containsKey(name) ? variables.get(name) : values.get(name);
            if (value == null) {
                String fault =
                        declared.containsKey(name) ? "has no value, but " + setting + " needs one" : unknown(name);
                throw new InvalidException(field(name), fault);
            }
            return Matcher.quoteReplacement(text(name, value, reference.group(2)));
        });
    }

    private static String text(String name, Object value, @Nullable String pattern) {
        if (pattern == null) {
            return switch (value) {
                case ZonedDateTime time -> time.toLocalDate().toString();
                case List<?> list -> list.stream().map(Values::text).collect(Collectors.joining(","));
                default -> Values.text(value);
            };
        }
        if (!(value instanceof TemporalAccessor time)) {
            throw new InvalidException(field(name), "is not a date, so it takes no pattern");
        }
        try {
            return DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH)
                    .format(time instanceof Instant instant ? instant.atZone(ZoneOffset.UTC) : time);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new InvalidException(field(name), "cannot be written as " + pattern + ": " + e.getMessage());
        }
    }

    private Map<String, Object> typed(Map<String, JsonValue> given, List<Problem> problems) {
        Map<String, Object> typed = new HashMap<>();
        given.forEach((name, json) -> {
            ParameterType type = type(name);
            if (type == null) {
                problems.add(new Problem(field(name), unknown(name)));
                return;
            }
            try {
                Object value = JsonValues.value(json, type);
                if (value != null) {
                    typed.put(name, value);
                }
            } catch (BadValue e) {
                problems.add(new Problem(field(name), e.reason()));
            }
        });
        return typed;
    }

    private static String field(String name) {
        return "parameters." + name;
    }
}
