package io.filebus.catalog;

import io.filebus.bus.ColumnType;
import io.filebus.catalog.Plan.Part;
import io.filebus.layout.Emission;
import io.filebus.layout.Format;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import io.filebus.ledger.Saved;
import io.filebus.project.Documents;
import io.filebus.project.InvalidException;
import io.filebus.project.Project;
import io.filebus.security.Caller;
import io.filebus.service.Names;
import io.filebus.service.Projects;
import io.filebus.store.ProjectStates;
import io.filebus.store.Role;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The catalog's last two steps, and its memory of what it has generated for each project. */
@ApplicationScoped
public class Installs {
    private static final String OBJECT = "catalog.object:";
    private static final String PLAN = "catalog.plan";

    @Inject
    private Caller caller;

    @Inject
    private Projects projects;

    @Inject
    private ProjectStates states;

    public Review review(Plan plan) {
        caller.require(Role.ADMINISTRATOR);
        Optional<Saved<Project>> saved = projects.find(plan.project());
        Merge merge = merge(saved, plan);
        Project project = merge.project();
        return new Review(
                plan.project(),
                saved.map(Saved::version).orElse(0),
                merge.items(),
                project,
                projects.problems(project));
    }

    /** Saves the project and what was generated for it, or neither. A new project is disabled. */
    public Projects.Outcome install(Plan plan, Projects.Start start) {
        caller.require(Role.ADMINISTRATOR);
        String name = plan.project();
        Optional<Saved<Project>> saved = projects.find(name);
        Merge merge = merge(saved, plan);
        int basedOn = Objects.requireNonNullElse(
                plan.basedOn(), saved.map(Saved::version).orElse(0));
        var deed = new Projects.Deed("installed project", ", from the catalog");
        return projects.save(name, merge.project(), basedOn, start, deed, () -> {
            Stream.of(Part.values()).forEach(part -> {
                JsonObject object = merge.remembered().get(part);
                if (object == null) {
                    states.remove(name, OBJECT + part.word());
                } else {
                    states.put(name, OBJECT + part.word(), object.toString());
                }
            });
            states.put(name, PLAN, Documents.write(plan.withOverwrite(null).withBasedOn(null)));
        });
    }

    /** The plan that was last installed in a project that is still there. */
    Optional<Plan> lastPlan(String project) {
        return projects.find(project)
                .flatMap(saved -> states.get(project, PLAN))
                .map(json -> Documents.read(json, Plan.class));
    }

    private Merge merge(Optional<Saved<Project>> saved, Plan plan) {
        check(plan);
        Map<Part, JsonObject> earlier = new EnumMap<>(Part.class);
        if (saved.isPresent()) {
            for (Part part : Part.values()) {
                states.get(plan.project(), OBJECT + part.word())
                        .ifPresent(
                                json -> earlier.put(part, Documents.parse(json).asJsonObject()));
            }
        }
        return new Merge(saved.map(Saved::document).orElse(null), earlier, plan);
    }

    private static void check(Plan plan) {
        try {
            Names.check(plan.project());
        } catch (InvalidException e) {
            throw new InvalidException("project", e.problems().getFirst().message());
        }
        FormatType type = Layouts.format(plan.layout()).type();
        if (plan.emission() == Emission.LINE && type != null && !type.has(Trait.LINES)) {
            throw new InvalidException("emission", type.word() + " has no lines; choose rows or file");
        }
        if (plan.emission() == Emission.LINE && leavesDecimalMarkOpen(plan.layout())) {
            throw new InvalidException(
                    "format.decimalSeparator", "is required in line mode, as a transformer detects nothing");
        }
        if (plan.mask().isBlank()) {
            throw new InvalidException("mask", "is required");
        }
    }

    /** Whether {@code 1.234} could be a fraction or a thousand. In JSON and between commas it is a fraction. */
    private static boolean leavesDecimalMarkOpen(Layout layout) {
        Format format = Layouts.format(layout);
        return format.decimalSeparator() == null
                && !format.withType(Objects.requireNonNullElse(format.type(), FormatType.CSV))
                        .hasUsualPoint()
                && Layouts.columns(layout).stream()
                        .anyMatch(column -> column.decimalSeparator() == null
                                && (column.type() == ColumnType.DECIMAL || column.type() == ColumnType.DOUBLE));
    }
}
