package io.filebus.run.load;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.connection.Site;
import io.filebus.fault.Failpoint;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import io.filebus.operator.FileOutput;
import io.filebus.operator.Flow;
import io.filebus.operator.Journal;
import io.filebus.project.InputFile;
import io.filebus.project.Operator;
import io.filebus.project.OutputFile;
import io.filebus.project.OutputQueue;
import io.filebus.project.Parameters;
import io.filebus.run.Execution;
import io.filebus.run.Leases;
import io.filebus.run.Memory;
import io.filebus.run.pickup.AfterReads;
import io.filebus.run.pickup.Pickup;
import io.filebus.store.BlockStore;
import io.filebus.store.Ledger;
import io.filebus.store.LoadStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.collections4.IterableUtils;
import org.jspecify.annotations.Nullable;

/** Gives files and queues the rows of committed loads, and then calls the loads done. Every step can be repeated. */
@ApplicationScoped
public class Publisher {
    private static final String DONE = "done:";

    @Inject
    private Store store;

    @Inject
    private Site site;

    @Inject
    private Ledger ledger;

    @Inject
    private LoadStore loads;

    @Inject
    private BlockStore blocks;

    @Inject
    private Leases leases;

    @Inject
    private Memory memory;

    @Inject
    private QueueSender queues;

    @Inject
    private Withdrawals withdrawals;

    @Inject
    private Replays replays;

    /** Whether the flow has outputs that get their rows after the commit. */
    static boolean publishes(Flow flow) {
        return flow.outputs().stream()
                .anyMatch(output -> output instanceof OutputFile || output instanceof OutputQueue);
    }

    /** Whether it may have outputs whose blocks wait in the store: those, or the tables of a second database. */
    static boolean stages(Flow flow) {
        return publishes(flow) || Commits.tables(flow).count() > 1;
    }

    void publish(Execution execution, Flow flow, List<Long> ids) throws IOException {
        if (publishes(flow)) {
            for (Load load : loads.get(ids)) {
                for (Operator output : flow.outputs()) {
                    if ((output instanceof OutputFile || output instanceof OutputQueue)
                            && load.journal(DONE + output.name()).isEmpty()) {
                        publish(execution, load, output);
                        Failpoint.AFTER_PUBLISH.reach();
                        note(execution, load, DONE + output.name(), "");
                    }
                }
            }
        }
        leases.fenced(execution.lease(), run -> complete(execution, run, flow, loads.get(ids)));
    }

    private void publish(Execution execution, Load load, Operator output) throws IOException {
        Parameters parameters = execution.parameters(load);
        Iterable<Block> staged =
                IterableUtils.transformedIterable(blocks.staged(load.id(), output.name()), blocks::read);
        if (output instanceof OutputQueue queue) {
            queues.send(queue, staged, load.loadId(), parameters);
        } else if (output instanceof OutputFile file) {
            List<BusColumn> columns = Objects.requireNonNull(
                    load.outcome().orElseThrow().columns().get(file.name()));
            Map<String, Object> variables = Pickup.variables(load.project(), load.run(), load.name(), load.startedAt());
            FileOutput.publish(
                    file, columns, staged, load.loadId(), parameters, variables, site, journal(execution, load, file));
        }
    }

    private Journal journal(Execution execution, Load load, OutputFile output) {
        String key = "file:" + output.name();
        return new Journal() {
            @Override
            public @Nullable String read() {
                return loads.get(load.id()).journal(key).orElse(null);
            }

            @Override
            public void write(String entry) throws IOException {
                note(execution, load, key, entry);
            }
        };
    }

    private void note(Execution execution, Load load, String key, String entry) throws IOException {
        leases.fenced(execution.lease(), run -> loads.get(load.id()).journal(key, entry));
        try {
            store.force();
        } catch (SQLException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** The last step, in one fenced transaction: the loads are loaded, and the project remembers what they taught it. */
    void complete(Execution execution, Run run, Flow flow, List<Load> published) {
        Instant now = store.now();
        boolean staged = stages(flow);
        Map<Long, LedgerFile> files = ledger.byId(
                published.stream().map(Load::file).filter(Objects::nonNull).toList());
        for (Load load : published) {
            load.end(Load.State.LOADED, null, now);
            if (staged) {
                blocks.deletePublished(load.id());
            }
            Load.Outcome outcome = load.outcome().orElseThrow();
            if (!outcome.parameters().isEmpty()) {
                setParameters(execution, run, flow, load, outcome.parameters());
            }
            LedgerFile file = files.get(load.file());
            if (run.kind() == Run.Kind.REPLAY) {
                replays.complete(run, load, Objects.requireNonNull(file));
            } else if (file != null && flow.input() instanceof InputFile input) {
                completeFile(input, load, outcome, file, now);
            }
        }
    }

    /** A count, a sum or a maximum is that of all the files that the run has loaded. */
    private void setParameters(Execution execution, Run run, Flow flow, Load load, Map<String, JsonValue> own) {
        Map<String, JsonValue> earlier = execution
                .setBy(flow)
                .orElseGet(() -> flow.together(loads.ofRun(run.id(), Load.State.LOADED).stream()
                        .filter(other ->
                                other.id() != load.id() && other.operator().equals(load.operator()))
                        .map(other -> other.outcome().orElseThrow().parameters())
                        .toList()));
        Map<String, JsonValue> values = flow.together(List.of(earlier, own));
        execution.set(run, flow, values);
        values.forEach((name, value) -> {
            if (flow.keptParameters().contains(name)) {
                memory.keepParameter(run.project(), name, value);
            }
        });
    }

    private void completeFile(InputFile input, Load load, Load.Outcome outcome, LedgerFile file, Instant now) {
        file.loaded(load, now);
        file.identify(file.stamp(), load.sha256());
        AfterReads.schedule(file, input, now);
        if (outcome.learned() != null) {
            memory.keepLayout(load.project(), input, outcome.learned());
        }
        if (load.supersedes() != null) {
            withdrawals.takeFromStore(load.supersedes(), "Superseded by the file that run " + load.run() + " loaded.");
        }
        if (Boolean.TRUE.equals(input.strictOrder())) {
            ledger.blocking(file.feed()).stream()
                    .filter(refused -> refused.name().equals(file.name()))
                    .forEach(LedgerFile::unblock);
        }
        if (input.recognition() == InputFile.Recognition.BOOKMARK) {
            Instant time = Pickup.time(input, file.stamp());
            if (memory.bookmark(load.project(), input.name())
                    .filter(mark -> mark.time().isAfter(time))
                    .isEmpty()) {
                memory.setBookmark(load.project(), input.name(), new Memory.Bookmark(time, file.name()));
            }
        }
    }
}
