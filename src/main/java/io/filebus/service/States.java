package io.filebus.service;

import io.filebus.engine.Engine;
import io.filebus.folder.Folder;
import io.filebus.incident.TriggerLog;
import io.filebus.layout.Layout;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.NotFoundException;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.pickup.Pickup;
import io.filebus.pickup.Pickups;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.security.Caller;
import io.filebus.store.ProjectStore;
import io.filebus.store.Role;
import io.filebus.store.RunStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What users see and change of a project's memory. */
@ApplicationScoped
public class States {
    private static final int SHOWN_CHARACTERS = 1000;

    /** Bookmarks and learned layouts by operator, kept values by parameter, and triggers by their keys. */
    public record View(
            Map<String, ProjectMemory.Bookmark> bookmarks,
            Map<String, Layout> layouts,
            Map<String, JsonValue> parameters,
            Map<String, TriggerLog.Status> triggers) {}

    @Inject
    private Caller caller;

    @Inject
    private Store store;

    @Inject
    private ProjectStore projects;

    @Inject
    private RunStore runs;

    @Inject
    private ProjectMemory memory;

    @Inject
    private TriggerLog triggers;

    @Inject
    private Pickups pickups;

    @Inject
    private Engine engine;

    /** Where each input looks for files, by operator. One that needs a run's parameters to tell is left out. */
    public Map<String, String> folders(String name) {
        caller.require(Role.VIEWER);
        Saved<Project> project = projects.get(name);
        Map<String, String> folders = new LinkedHashMap<>();
        for (InputFile input : project.document().operatorsOf(InputFile.class)) {
            try {
                Pickup pickup = pickups.of(project, input);
                folders.put(
                        input.name(),
                        pickup.folder().base().resolve(pickup.start()).toString());
            } catch (IOException | InvalidException e) {
                // Its trigger or its run says what is wrong.
            }
        }
        return folders;
    }

    public View get(String name) {
        caller.require(Role.VIEWER);
        Saved<Project> project = projects.get(name);
        var view = new View(new TreeMap<>(), new TreeMap<>(), memory.parameters(project), new LinkedHashMap<>());
        for (InputFile input : project.document().operatorsOf(InputFile.class)) {
            memory.bookmark(name, input.name())
                    .ifPresent(bookmark -> view.bookmarks().put(input.name(), bookmark));
            memory.layout(name, input).ifPresent(layout -> view.layouts().put(input.name(), layout));
        }
        project.document()
                .triggersByKey()
                .keySet()
                .forEach(key -> view.triggers().put(key, triggers.status(name, key)));
        return view;
    }

    /**
     * Moves a bookmark, or with null resets it. Of the files in the folder now, those up to that time are passed over,
     * and the later ones are read, also if they were loaded before.
     */
    public void setBookmark(String name, String operator, @Nullable Instant time) {
        caller.require(Role.ADMINISTRATOR);
        Saved<Project> project = projects.get(name);
        InputFile input = Pickups.input(project.document(), operator)
                .filter(found -> found.recognition() == InputFile.Recognition.BOOKMARK)
                .orElseThrow(() -> new NotFoundException("input with a bookmark named", operator));
        String before = memory.bookmark(name, operator)
                .map(bookmark -> " (was " + bookmark.time() + ")")
                .orElse("");
        try {
            engine.bookmarks()
                    .set(
                            project,
                            input,
                            time,
                            () -> caller.did(
                                    time == null ? "reset bookmark" : "set bookmark to " + time,
                                    name + ", " + operator + before));
        } catch (IOException e) {
            throw new ConflictException("The folder cannot be read: " + Folder.explain(e));
        }
    }

    /** The next good load teaches the layout anew. */
    public void forgetLayout(String name, String operator) {
        caller.require(Role.ADMINISTRATOR);
        store.inTransaction(() -> {
            memory.forgetLayout(projects.get(name).name(), operator);
            caller.did("forgot layout", name + ", " + operator);
        });
    }

    /** Sets a kept parameter. A value that stands for none, as an empty text does for a number, is refused. */
    public void setParameter(String name, String parameter, JsonValue value) {
        caller.require(Role.ADMINISTRATOR);
        JsonValue typed = typed(name, parameter, value);
        if (typed.equals(JsonValue.NULL)) {
            throw noValue(parameter);
        }
        keep(name, parameter, typed, "set kept parameter");
    }

    /** The next run starts with the parameter's default. */
    public void resetParameter(String name, String parameter) {
        caller.require(Role.ADMINISTRATOR);
        keep(name, parameter, typed(name, parameter, JsonValue.NULL), "reset kept parameter");
    }

    public static InvalidException noValue(String parameter) {
        return new InvalidException("parameters." + parameter, "give a value");
    }

    private JsonValue typed(String name, String parameter, JsonValue value) {
        return Parameters.unset(projects.get(name).document())
                .with(Map.of(parameter, value))
                .json()
                .getOrDefault(parameter, JsonValue.NULL);
    }

    private void keep(String name, String parameter, JsonValue value, String deed) {
        store.inTransaction(() -> {
            projects.lock(name);
            List<Run> open = runs.open(name);
            if (!open.isEmpty()) {
                throw new ConflictException("Run " + open.getFirst().id() + " is "
                        + open.getFirst().status().word() + ", and could overwrite " + parameter
                        + ". Change it when the project's runs have ended, or cancel them.");
            }
            JsonValue before = memory.parameters(projects.get(name)).get(parameter);
            memory.keepParameter(name, parameter, value);
            caller.did(
                    deed,
                    name + ", " + parameter + (value.equals(JsonValue.NULL) ? "" : " = " + shown(value))
                            + (before == null ? "" : " (was " + shown(before) + ")"));
        });
    }

    private static String shown(JsonValue value) {
        return StringUtils.abbreviate(value.toString(), SHOWN_CHARACTERS);
    }
}
