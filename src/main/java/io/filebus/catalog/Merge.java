package io.filebus.catalog;

import static io.filebus.project.Documents.JSON;

import io.filebus.catalog.Plan.Part;
import io.filebus.catalog.Review.Difference;
import io.filebus.catalog.Review.Status;
import io.filebus.project.Documents;
import io.filebus.project.Project;
import io.filebus.project.ProjectBuilder;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Brings what a plan generates into a project, around whatever a person has changed there. */
final class Merge {
    private static final Map<Part, String> TYPES = Map.of(
            Part.INPUT, "inputFile",
            Part.TRANSFORMER, "transformer",
            Part.BUS, "outputBus",
            Part.TABLE, "outputTable",
            Part.SCHEDULE, "cron");

    private final JsonObject document;
    private final List<JsonObject> operators;
    private final List<JsonObject> triggers;
    private final Map<Part, JsonObject> remembered;
    private final List<Review.Item> items = new ArrayList<>();

    /** For a generated name, the one in force, where a customised object stays in its place. */
    private final Map<String, String> standIns = new HashMap<>();

    /** @param earlier what the catalog last generated for the project */
    Merge(@Nullable Project project, Map<Part, JsonObject> earlier, Plan plan) {
        document = Documents.tree(
                        project == null
                                ? ProjectBuilder.builder()
                                        .enabled(false)
                                        .operators(List.of())
                                        .build()
                                : project)
                .asJsonObject();
        operators = objects("operators");
        triggers = objects("triggers");
        remembered = new HashMap<>(earlier);
        Map<Part, JsonObject> generated = Generator.objects(plan);
        List<Part> overwrite = Objects.requireNonNullElse(plan.overwrite(), List.of());
        for (Part part : Part.values()) {
            JsonObject wanted = generated.get(part);
            merge(part, wanted == null ? null : follow(wanted, "from", standIns), overwrite);
        }
    }

    List<Review.Item> items() {
        return List.copyOf(items);
    }

    /** What to compare with next time. */
    Map<Part, JsonObject> remembered() {
        return Map.copyOf(remembered);
    }

    Project project() {
        return Documents.read(
                JSON.createObjectBuilder(document)
                        .add("operators", JSON.createArrayBuilder(operators))
                        .add("triggers", JSON.createArrayBuilder(triggers))
                        .build(),
                Project.class);
    }

    private List<JsonObject> objects(String key) {
        return new ArrayList<>(document.getOrDefault(key, JsonValue.EMPTY_JSON_ARRAY)
                .asJsonArray()
                .getValuesAs(JsonObject.class));
    }

    private void merge(Part part, @Nullable JsonObject wanted, List<Part> overwrite) {
        List<JsonObject> list = part == Part.SCHEDULE ? triggers : operators;
        JsonObject earlier = remembered.get(part);
        JsonObject current = wanted == null && earlier == null ? null : find(list, part, earlier, wanted);
        if (wanted == null && current == null) {
            remembered.remove(part);
            return;
        }
        Status status = current == null
                ? earlier == null ? Status.CREATE : Status.CUSTOMISED
                : current.equals(earlier) || current.equals(wanted) ? Status.UPDATE : Status.CUSTOMISED;
        boolean stays = status == Status.CUSTOMISED && !overwrite.contains(part);
        JsonObject shown = Objects.requireNonNull((stays && current != null) || wanted == null ? current : wanted);
        items.add(new Review.Item(
                part,
                shown.getString("type"),
                shown.getString("name", null),
                status,
                status == Status.CREATE ? List.of() : differences(current, wanted)));
        if (!stays) {
            replace(list, current, wanted);
            remembered.compute(part, (key, old) -> wanted);
        } else if (wanted != null && part != Part.SCHEDULE) {
            standIns.put(
                    wanted.getString("name"),
                    current == null ? wanted.getString("from", "") : current.getString("name"));
        }
    }

    private static List<Difference> differences(@Nullable JsonObject current, @Nullable JsonObject wanted) {
        if (current != null && wanted != null) {
            return Differences.between(current, wanted);
        }
        return List.of(new Difference(
                "",
                current == null ? null : current.getString("type"),
                wanted == null ? null : wanted.getString("type")));
    }

    /** The object as it was left, or under either name, or else the first of its type, which a person may have renamed. */
    private static @Nullable JsonObject find(
            List<JsonObject> list, Part part, @Nullable JsonObject earlier, @Nullable JsonObject wanted) {
        return list.stream()
                .filter(object -> object.getString("type").equals(TYPES.get(part)))
                .filter(object -> wanted != null || isNamesake(object, earlier))
                .min(Comparator.comparing((JsonObject object) -> !object.equals(earlier))
                        .thenComparing(object -> !isNamesake(object, earlier))
                        .thenComparing(object -> !isNamesake(object, wanted)))
                .orElse(null);
    }

    private static boolean isNamesake(JsonObject object, @Nullable JsonObject other) {
        return other != null && object.getString("name", "").equals(other.getString("name", ""));
    }

    private void replace(List<JsonObject> list, @Nullable JsonObject current, @Nullable JsonObject wanted) {
        if (current == null) {
            list.add(Objects.requireNonNull(wanted));
            return;
        }
        if (wanted == null) {
            list.remove(current);
        } else {
            list.set(list.indexOf(current), wanted);
        }
        if (current.containsKey("name")) {
            var heir = Map.of(
                    current.getString("name"), wanted == null ? current.getString("from") : wanted.getString("name"));
            operators.replaceAll(operator -> follow(operator, "from", heir));
            triggers.replaceAll(trigger -> follow(trigger, "operator", heir));
            remembered.replaceAll((part, object) -> follow(object, "from", heir));
        }
    }

    private static JsonObject follow(JsonObject object, String key, Map<String, String> names) {
        String name = names.get(object.getString(key, ""));
        return name == null
                ? object
                : JSON.createObjectBuilder(object).add(key, name).build();
    }
}
