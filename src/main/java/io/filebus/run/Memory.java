package io.filebus.run;

import io.filebus.folder.Digests;
import io.filebus.layout.Layout;
import io.filebus.ledger.Saved;
import io.filebus.project.Documents;
import io.filebus.project.InputFile;
import io.filebus.project.OutputParameters;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.store.ProjectStates;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonValue;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a project remembers between runs, by meaning. */
@ApplicationScoped
public class Memory {
    private static final String LAYOUT = "layout:";
    private static final String BOOKMARK = "bookmark:";
    private static final String PARAMETER = "parameter:";

    /** The latest file that a bookmark has passed: its time, and its name unless a person set the time. */
    public record Bookmark(Instant time, @Nullable String file) {}

    /** A layout that was learned, with a digest of the stated one that it completes. */
    public record Learned(String stated, Layout layout) {}

    @Inject
    private ProjectStates states;

    /** What the first good load found. Changing the operator's own layout forgets it. */
    public Optional<Layout> layout(String project, InputFile input) {
        return states.get(project, LAYOUT + input.name())
                .map(json -> Documents.readPlain(json, Learned.class))
                .filter(learned -> learned.stated().equals(digest(input)))
                .map(Learned::layout);
    }

    public void keepLayout(String project, InputFile input, Layout layout) {
        states.put(project, LAYOUT + input.name(), Documents.writePlain(new Learned(digest(input), layout)));
    }

    public void forgetLayout(String project, String operator) {
        states.remove(project, LAYOUT + operator);
    }

    private static String digest(InputFile input) {
        return Digests.of(
                Documents.writePlain(input.layout()) + input.emissionInForce().word());
    }

    public Optional<Bookmark> bookmark(String project, String operator) {
        return states.get(project, BOOKMARK + operator).map(json -> Documents.readPlain(json, Bookmark.class));
    }

    public void setBookmark(String project, String operator, @Nullable Bookmark bookmark) {
        if (bookmark == null) {
            states.remove(project, BOOKMARK + operator);
        } else {
            states.put(project, BOOKMARK + operator, Documents.writePlain(bookmark));
        }
    }

    /** The kept values of the parameters that the project still keeps. */
    public Map<String, JsonValue> parameters(Saved<Project> project) {
        Set<String> kept = project.document().operatorsOf(OutputParameters.class).stream()
                .flatMap(output -> output.parameters().stream())
                .filter(OutputParameters.Setting::kept)
                .map(OutputParameters.Setting::name)
                .collect(Collectors.toSet());
        Map<String, JsonValue> values = new HashMap<>();
        if (!kept.isEmpty()) {
            states.under(project.name(), PARAMETER).forEach((name, json) -> values.put(name, Documents.parse(json)));
            values.keySet().retainAll(kept);
        }
        return values;
    }

    public void keepParameter(String project, String name, JsonValue value) {
        if (value.equals(JsonValue.NULL)) {
            states.remove(project, PARAMETER + name);
        } else {
            states.put(project, PARAMETER + name, value.toString());
        }
    }

    /** The values that a run would start with now: those given, else those kept, else the defaults. */
    public Parameters bind(Saved<Project> project, Map<String, JsonValue> given) {
        Map<String, JsonValue> values = parameters(project);
        values.putAll(given);
        return Parameters.bind(project.document(), values);
    }

    /** Hands what is remembered of an operator to its new name. */
    public void rename(String project, String from, String to) {
        for (String kind : List.of(LAYOUT, BOOKMARK)) {
            states.get(project, kind + from).ifPresent(content -> {
                states.put(project, kind + to, content);
                states.remove(project, kind + from);
            });
        }
    }
}
