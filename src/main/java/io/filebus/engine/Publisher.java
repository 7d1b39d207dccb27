package io.filebus.engine;

import io.filebus.fault.Failpoint;
import io.filebus.ledger.Load;
import io.filebus.ledger.Storage;
import io.filebus.operator.Journal;
import io.filebus.output.Output;
import io.filebus.output.Output.Ability;
import io.filebus.output.Publication;
import io.filebus.pickup.Pickup;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.collections4.IterableUtils;
import org.jspecify.annotations.Nullable;

/** Gives files and queues the rows of committed loads, and then calls the loads done. Every step can be repeated. */
final class Publisher {
    private static final String DONE = "done:";

    private final Storage storage;
    private final Leases leases;
    private final Flows flows;
    private final Completion completion;

    Publisher(Ports ports, Leases leases, Flows flows, Completion completion) {
        this.storage = ports.storage();
        this.leases = leases;
        this.flows = flows;
        this.completion = completion;
    }

    void publish(Execution execution, List<Load> loads) throws IOException {
        deliver(execution, loads);
        leases.fenced(execution, run -> {
            List<Load> stored = storage.loads().get(loads.stream().map(Load::id).toList());
            completion.complete(execution, run, stored);
            stored.stream()
                    .filter(load -> !load.outcome().orElseThrow().columns().isEmpty())
                    .forEach(load -> storage.blocks().deletePublished(load.id()));
        });
    }

    void deliver(Execution execution, List<Load> loads) throws IOException {
        Map<String, Boolean> publishing = new HashMap<>();
        for (Load load : loads) {
            if (publishing.computeIfAbsent(load.operator(), input -> flows.can(flows.of(load), Ability.PUBLISH))) {
                for (Output output : flows.outputs(load)) {
                    if (owes(load, output)) {
                        try (Activity.Scope ignored = execution
                                .activity()
                                .using(output.server(), output.connection().orElse(null))) {
                            publish(execution, load, output);
                        }
                        Failpoint.AFTER_PUBLISH.reach();
                        note(execution, load, DONE + output.name(), "");
                    }
                }
            }
        }
    }

    /** Whether the output has still to be given the load's rows from the store. */
    static boolean owes(Load load, Output output) {
        return output.can(Ability.PUBLISH) && load.journal(DONE + output.name()).isEmpty();
    }

    private void publish(Execution execution, Load load, Output output) throws IOException {
        List<Long> staged = storage.blocks().staged(load.id(), output.name());
        if (staged.isEmpty() && load.amends() != null) {
            return;
        }
        String key = "file:" + output.name();
        var journal = new Journal() {
            @Override
            public @Nullable String read() {
                return storage.loads().get(load.id()).journal(key).orElse(null);
            }

            @Override
            public void write(String entry) throws IOException {
                note(execution, load, key, entry);
            }
        };
        output.publish(new Publication(
                load.loadId(),
                Objects.requireNonNull(load.outcome().orElseThrow().columns().get(output.name())),
                IterableUtils.transformedIterable(staged, block -> {
                    execution.activity().progressed();
                    execution.checkLease();
                    return storage.blocks().read(block);
                }),
                Pickup.variables(load.project(), load.run(), load.name(), load.startedAt()),
                journal));
    }

    private void note(Execution execution, Load load, String key, String entry) throws IOException {
        leases.fenced(execution, run -> storage.loads().get(load.id()).journal(key, entry));
        try {
            storage.force();
        } catch (SQLException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
