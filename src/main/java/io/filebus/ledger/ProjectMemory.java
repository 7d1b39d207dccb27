package io.filebus.ledger;

import io.filebus.detect.Ending;
import io.filebus.folder.Digests;
import io.filebus.layout.Layout;
import io.filebus.project.Documents;
import io.filebus.project.InputFile;
import io.filebus.project.OutputParameters;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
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
public final class ProjectMemory {
    private static final String RESTORED = "restored";
    private static final String ABANDONED = "abandoned:";
    private static final String NEWEST = "newest:";
    private static final String LEFT_OUT = "left out:";
    private static final String NO_LINE_END = "no line end:";
    private static final String LAYOUT = "layout:";
    private static final String BOOKMARK = "bookmark:";
    private static final String PARAMETER = "parameter:";

    /** After so many files in a row without a last line end, a feed that had one is taken to have a new sender. */
    private static final int FILES_TO_RELEARN = 10;

    /** The latest file that a bookmark has passed: its time, and its name unless a person set the time. */
    public record Bookmark(Instant time, @Nullable String file) {}

    /** A layout that was learned, with a digest of the stated one that it completes. */
    public record Learned(String stated, Layout layout) {}

    /** The time of a backup, and the time at which the store was restored from it. */
    public record Restored(Instant backupAt, Instant restoredAt) {}

    /** The last place in the feed's order that a loaded file has, under the given {@code orderBy}. */
    public record Newest(InputFile.@Nullable Order orderBy, FileRecords.Place place) {}

    /** The headings that a feed's files have and its layout leaves out, and those of them that a warning names. */
    public record LeftOut(List<String> known, List<String> reported) {}

    private final StateRecords states;

    public ProjectMemory(StateRecords states) {
        this.states = states;
    }

    public Optional<Restored> restored(String project) {
        return read(project, RESTORED, Restored.class);
    }

    /** The ids of the loads that abandoned runs may have left open, in order. */
    public List<Long> abandoned(String project) {
        return states.under(project, ABANDONED).keySet().stream()
                .map(Long::valueOf)
                .sorted()
                .toList();
    }

    public void keepAbandoned(String project, long load) {
        states.put(project, ABANDONED + load, "true");
    }

    public void forgetAbandoned(String project, long load) {
        states.remove(project, ABANDONED + load);
    }

    /** Empty for a feed that has never loaded into an output where order matters. */
    public Optional<Newest> newest(Feed feed) {
        return read(feed.project(), NEWEST + feed.operator(), Newest.class);
    }

    public void keepNewest(Feed feed, Newest newest) {
        states.put(feed.project(), NEWEST + feed.operator(), Documents.writePlain(newest));
    }

    public Optional<LeftOut> leftOut(Feed feed) {
        return read(feed.project(), LEFT_OUT + feed.operator(), LeftOut.class);
    }

    public void keepLeftOut(Feed feed, LeftOut leftOut) {
        states.put(feed.project(), LEFT_OUT + feed.operator(), Documents.writePlain(leftOut));
    }

    /** Whether the feed's files end in a line end. Before its first file, they may. */
    public boolean expectsLineEnd(Feed feed) {
        return withoutLineEnd(feed).map(files -> files < FILES_TO_RELEARN).orElse(true);
    }

    /** Learns from the endings of files that have loaded, in their order. */
    public void learnLineEnds(Feed feed, List<LedgerFile> loaded) {
        List<Ending> endings = loaded.stream()
                .map(LedgerFile::ending)
                .filter(ending -> ending == Ending.LINE_END || ending == Ending.NO_LINE_END)
                .toList();
        if (!endings.isEmpty()) {
            Optional<Integer> before = withoutLineEnd(feed);
            int files = before.orElse(FILES_TO_RELEARN);
            for (Ending ending : endings) {
                files = ending == Ending.LINE_END ? 0 : Math.min(files + 1, FILES_TO_RELEARN);
            }
            if (!before.equals(Optional.of(files))) {
                states.put(feed.project(), NO_LINE_END + feed.operator(), String.valueOf(files));
            }
        }
    }

    /** How many of the latest files had no last line end. */
    private Optional<Integer> withoutLineEnd(Feed feed) {
        return states.get(feed.project(), NO_LINE_END + feed.operator()).map(Integer::valueOf);
    }

    private <T> Optional<T> read(String project, String name, Class<T> type) {
        return states.get(project, name).map(json -> Documents.readPlain(json, type));
    }

    /** What the first good load found. Changing the operator's own layout forgets it. */
    public Optional<Layout> layout(String project, InputFile input) {
        return read(project, LAYOUT + input.name(), Learned.class)
                .filter(learned -> learned.stated().equals(digest(input)))
                .map(Learned::layout);
    }

    /** What the input learned last, also if its layout has been edited since. */
    public Optional<Layout> lastLayout(String project, String operator) {
        return read(project, LAYOUT + operator, Learned.class).map(Learned::layout);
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
        return read(project, BOOKMARK + operator, Bookmark.class);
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

    /** Whether it has a bookmark or a kept parameter. */
    public boolean keepsValues(String project) {
        return !states.under(project, BOOKMARK).isEmpty()
                || !states.under(project, PARAMETER).isEmpty();
    }

    /** The values that a run would start with now: those given, else those kept, else the defaults. */
    public Parameters bind(Saved<Project> project, Map<String, JsonValue> given) {
        Map<String, JsonValue> values = parameters(project);
        values.putAll(given);
        return Parameters.bind(project.document(), values);
    }

    /** Hands what is remembered of an operator to its new name. */
    public void rename(String project, String from, String to) {
        for (String kind : List.of(LAYOUT, BOOKMARK, NEWEST, LEFT_OUT, NO_LINE_END)) {
            states.get(project, kind + from).ifPresent(content -> {
                states.put(project, kind + to, content);
                states.remove(project, kind + from);
            });
        }
    }
}
