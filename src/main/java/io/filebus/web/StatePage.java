package io.filebus.web;

import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.project.Documents;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.service.States;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.json.JsonObject;
import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code /project-state.xhtml?name=}: what the project remembers between runs. */
@Named
@ViewScoped
public class StatePage implements Serializable {
    private static final long serialVersionUID = 1;

    @Inject
    private ProjectFrame frame;

    @Inject
    private States states;

    @Inject
    private Show show;

    private final Map<String, String> times = new HashMap<>();
    private final Map<String, String> values = new HashMap<>();
    private transient States.@Nullable View view;

    public States.View getView() {
        if (view == null) {
            view = states.get(frame.getName());
        }
        return view;
    }

    /** The inputs that keep a bookmark. */
    public List<String> getBookmarked() {
        return frame.getProject().document().operatorsOf(InputFile.class).stream()
                .filter(input -> input.recognition() == InputFile.Recognition.BOOKMARK)
                .map(InputFile::name)
                .toList();
    }

    /** The settings of a learned format. */
    public JsonObject settings(Layout layout) {
        return Documents.tree(Objects.requireNonNullElse(layout.format(), Format.UNKNOWN))
                .asJsonObject();
    }

    public void setBookmark(String operator) {
        Instant time;
        try {
            LocalDateTime typed = LocalDateTime.parse(Objects.toString(times.get(operator), ""));
            time = ZonedDateTime.ofLocal(typed, show.zone(), shownOffset(operator))
                    .toInstant();
        } catch (DateTimeParseException e) {
            throw new InvalidException("bookmarks." + operator, "give a date and a time");
        }
        states.setBookmark(frame.getName(), operator, time);
        done("The bookmark is set.");
    }

    /** In the hour that is repeated when daylight saving ends, the time that the page shows must mean the same again. */
    private @Nullable ZoneOffset shownOffset(String operator) {
        var bookmark = getView().bookmarks().get(operator);
        return bookmark == null ? null : show.zone().getRules().getOffset(bookmark.time());
    }

    public void resetBookmark(String operator) {
        states.setBookmark(frame.getName(), operator, null);
        done("The bookmark is reset.");
    }

    public void setParameter(String name) {
        String text = Objects.toString(values.get(name), "");
        if (text.isBlank()) {
            throw States.noValue(name);
        }
        states.setParameter(frame.getName(), name, Documents.JSON.createValue(text));
        done(name + " is set.");
    }

    public void resetParameter(String name) {
        states.resetParameter(frame.getName(), name);
        done(name + " is reset.");
    }

    public void forgetLayout(String operator) {
        states.forgetLayout(frame.getName(), operator);
        done("The next good file teaches the layout anew.");
    }

    private void done(String text) {
        view = null;
        Messages.done(text);
    }

    /** What has been typed for bookmarks, by operator. */
    public Map<String, String> getTimes() {
        return times;
    }

    /** What has been typed for kept parameters, by name. */
    public Map<String, String> getValues() {
        return values;
    }
}
