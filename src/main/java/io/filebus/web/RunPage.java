package io.filebus.web;

import io.filebus.ledger.Load;
import io.filebus.project.Operator;
import io.filebus.service.LoadView;
import io.filebus.service.Projects;
import io.filebus.service.Rejects;
import io.filebus.service.Rows;
import io.filebus.service.RunView;
import io.filebus.service.Runs;
import io.filebus.store.BlockStore;
import io.filebus.store.Page;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** {@code /run.xhtml?id=&tab=} */
@Named
@ViewScoped
public class RunPage extends LivePage<RunPage.Picture> {
    private static final long serialVersionUID = 1;

    /** Operators' counts are added up over this many loads. */
    private static final Page COUNTED = new Page(0, 500);

    /** The run with its open tab. Only that tab's list is fetched. It has a {@code doubt} if it is in trouble, and a cancel cannot end it. */
    public record Picture(
            RunView run,
            @Nullable String doubt,
            String tab,
            long rowCount,
            long rejectCount,
            Map<String, Long> counts,
            boolean refused,
            int uncounted,
            List<String> notes,
            List<String> expired,
            Pager.@Nullable Of<LoadView> loads,
            @Nullable StoredRows rows) {}

    @Inject
    private Runs runs;

    @Inject
    private Rows rows;

    @Inject
    private Projects projects;

    @Inject
    private Rejects rejects;

    @Override
    protected Picture look() {
        Address address = getAddress();
        RunView run = runs.get(address.id("run"));
        List<BlockStore.Entry> blocks = rows.blocks(new BlockStore.Scope(null, run.id(), null, null));
        long rejectCount = rejects.count(run.id());
        String tab = Objects.requireNonNullElse(
                address.text("tab"), rejectCount > 0 ? "rejects" : blocks.isEmpty() ? "files" : "rows");
        List<LoadView> loads = runs.loads(run.id(), COUNTED);
        return new Picture(
                run,
                run.error() == null && run.waitsFor() == null
                        ? null
                        : runs.doubt(run.id()).orElse(null),
                tab,
                blocks.stream().mapToLong(BlockStore.Entry::rows).sum(),
                rejectCount,
                counts(run, loads),
                loads.stream().anyMatch(load -> load.state() == Load.State.REFUSED),
                run.status().ended() ? Math.max(0, run.fileCount() - COUNTED.limit()) : 0,
                loads.size() == 1 ? loads.getFirst().notes() : List.of(),
                runs.expired(run),
                tab.equals("files") ? Pager.fetch(address, page -> runs.loads(run.id(), page)) : null,
                tab.equals("rows") ? StoredRows.of(rows, blocks, address) : null);
    }

    /** The rows out of each operator, in the project's order. Those of a refused file went nowhere. */
    private Map<String, Long> counts(RunView run, List<LoadView> loads) {
        List<String> order = projects.get(run.project(), run.projectVersion()).document().operators().stream()
                .map(Operator::name)
                .toList();
        Map<String, Long> counts = new TreeMap<>(
                Comparator.<String>comparingInt(bus -> order.indexOf(StringUtils.substringBefore(bus, ".")))
                        .thenComparing(Comparator.naturalOrder()));
        loads.stream()
                .filter(load -> load.state() != Load.State.REFUSED)
                .forEach(load -> load.counts().forEach((bus, count) -> counts.merge(bus, count, Long::sum)));
        return counts;
    }

    /** The parameters that it started or ended with. */
    public Set<String> getParameterNames() {
        Set<String> names = new LinkedHashSet<>(getNow().run().startParameters().keySet());
        names.addAll(getNow().run().parameters().keySet());
        return names;
    }

    public void cancel() {
        runs.cancel(getNow().run().id());
        refresh();
    }

    public void abandon() {
        runs.abandon(getNow().run().id());
        refresh();
    }
}
