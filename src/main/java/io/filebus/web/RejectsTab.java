package io.filebus.web;

import io.filebus.service.Excerpts;
import io.filebus.service.RejectView;
import io.filebus.service.Rejects;
import io.filebus.service.RunView;
import io.filebus.store.Page;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rejects of the run that {@link RunPage} shows, and a person's corrections of them. */
@Named
@ViewScoped
public class RejectsTab implements Serializable {
    private static final long serialVersionUID = 1;

    /** A reject with its line, and the link to that line in its file. */
    public record Shown(
            Rejects.Case what, MarkedLine line, @Nullable String link) {}

    @Inject
    private Rejects rejects;

    @Inject
    private Excerpts excerpts;

    @Inject
    private RunPage runPage;

    private final Map<Long, Map<String, String>> corrections = new LinkedHashMap<>();
    private Map<String, String> cells = new LinkedHashMap<>();
    private transient Pager.@Nullable Of<Shown> page;
    private transient Rejects.@Nullable Case open;
    private transient @Nullable RunView fetchedAt;

    public Pager.Of<Shown> getPage() {
        RunView run = runPage.getNow().run();
        if (page == null || !run.equals(fetchedAt)) {
            Pager pager = Pager.over(runPage.getAddress(), runPage.getNow().rejectCount());
            page = new Pager.Of<>(
                    withLines(rejects.cases(run.id(), new Page((int) pager.offset(), pager.shown()))), pager);
            fetchedAt = run;
        }
        return page;
    }

    private List<Shown> withLines(List<Rejects.Case> cases) {
        record Origin(@Nullable Long file, String name) {}
        Map<Origin, List<Rejects.Case>> byOrigin = cases.stream()
                .collect(Collectors.groupingBy(
                        each -> new Origin(each.file(), each.reject().file()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        List<Shown> shown = new ArrayList<>();
        byOrigin.forEach((origin, some) -> {
            SortedSet<Long> wanted =
                    some.stream().map(each -> each.reject().line()).collect(Collectors.toCollection(TreeSet::new));
            Map<Long, String> lines =
                    origin.file() == null ? Map.of() : excerpts.lines(origin.file(), origin.name(), wanted);
            for (Rejects.Case each : some) {
                long line = each.reject().line();
                shown.add(new Shown(
                        each,
                        MarkedLine.of(each.reject(), lines.get(line)),
                        Links.line(origin.file(), origin.name(), line)));
            }
        });
        return shown;
    }

    public void correct(Rejects.Case chosen) {
        open = chosen;
        cells = new LinkedHashMap<>();
        chosen.columns()
                .forEach(column -> cells.put(column, chosen.reject().row().getOrDefault(column, "")));
        cells.putAll(corrections.getOrDefault(chosen.reject().id(), Map.of()));
    }

    /** Keeps only the cells that were changed, since a browser does not send every character back as it got it. */
    public void keep() {
        RejectView reject = Objects.requireNonNull(open).reject();
        Map<String, String> changed = new LinkedHashMap<>(cells);
        changed.entrySet()
                .removeIf(cell -> cell.getValue()
                        .equals(reject.row().getOrDefault(cell.getKey(), "").replaceAll("[\r\n]", "")));
        corrections.put(reject.id(), changed);
    }

    public void keepAndReplay() {
        keep();
        replay();
    }

    /** Starts a run for each file that has corrections, and opens the last. */
    public void replay() {
        Map<Optional<Long>, Map<Long, Map<String, String>>> byFile = new LinkedHashMap<>();
        for (Shown each : getPage().items()) {
            long id = each.what().reject().id();
            if (corrections.containsKey(id)) {
                byFile.computeIfAbsent(Optional.ofNullable(each.what().file()), file -> new LinkedHashMap<>())
                        .put(id, corrections.get(id));
            }
        }
        long run = runPage.getNow().run().id();
        long last = run;
        for (var ofFile : byFile.values()) {
            last = rejects.replay(run, ofFile).id();
            corrections.keySet().removeAll(ofFile.keySet());
        }
        Links.open(Links.to("/run.xhtml", "id", last));
    }

    public Rejects.@Nullable Case getOpen() {
        return open;
    }

    public Map<String, String> getCells() {
        return cells;
    }

    public Map<Long, Map<String, String>> getCorrections() {
        return corrections;
    }
}
