package io.filebus.run.load;

import io.filebus.bus.RefusedException;
import io.filebus.operator.Delivery;
import io.filebus.project.OutputParameters;
import io.filebus.project.OutputTable;
import io.filebus.run.Leases;
import io.filebus.store.BusBlock;
import io.filebus.store.Load;
import io.filebus.store.LoadStore;
import io.filebus.store.RejectedRow;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Gives a chunk's rows to the outputs: tables get them in their open transactions, and all else waits in the store. */
@ApplicationScoped
public class Stage {

    @Inject
    private Store store;

    @Inject
    private LoadStore loads;

    @Inject
    private Leases leases;

    /** Returns how many blocks and rejects it stored. */
    int write(Staging staging, List<Item> items) throws SQLException {
        List<Object> entities = new ArrayList<>();
        Map<Long, Item.Ready> checkpoints = new HashMap<>();
        for (Item item : items) {
            Loading loading = item.loading();
            try {
                if (item instanceof Item.Ready ready
                        && ready.number() >= loading.load().portionsStaged()) {
                    int before = entities.size();
                    ready.processed()
                            .rejects()
                            .forEach(reject -> entities.add(new RejectedRow(loading.load(), reject)));
                    if (loading.sound()) {
                        deliver(staging, ready, entities);
                    }
                    // The small files of a group are read again after a crash; only a long load is worth resuming.
                    if (entities.size() > before && !staging.shared()) {
                        checkpoints.put(loading.load().id(), ready);
                    }
                } else if (item instanceof Item.End && loading.sound()) {
                    staging.targets().verify(loading.load().loadId());
                }
            } catch (RefusedException e) {
                if (staging.shared()) {
                    throw e;
                }
                refuse(loading, e).ifPresent(entities::add);
            }
        }
        // The store is touched last, so that its transaction does not stay open while a target is slow.
        if (!entities.isEmpty()) {
            leases.hold(staging.lease());
            entities.forEach(store::add);
            checkpoints.forEach((load, ready) -> checkpoint(loads.get(load), ready));
        }
        return entities.size();
    }

    /** A load that is failing has been denied some of its blocks, so it must not be resumed. */
    private static void checkpoint(Load load, Item.Ready ready) {
        load.checkpoint(ready.loading().sound() ? ready.number() + 1 : 0, ready.soFar());
    }

    private static void deliver(Staging staging, Item.Ready ready, List<Object> entities) throws SQLException {
        Loading loading = ready.loading();
        for (Delivery delivery : ready.processed().deliveries()) {
            boolean kept = !(delivery.output() instanceof OutputParameters)
                    && delivery.block().size() > 0;
            if (delivery.output() instanceof OutputTable table) {
                loading.markWroteTables();
                staging.targets().write(loading.load().loadId(), table, delivery.block());
                // A later database may be down when its turn to commit comes, and the file may have changed by then.
                kept &= !Commits.decides(staging.flow(), table, loading.parameters());
            }
            if (kept) {
                entities.add(new BusBlock(loading.load().id(), delivery.output(), ready.number(), delivery.block()));
            }
        }
    }

    /** Fails a load over a refusal by a database, and returns the row to list if it named one. */
    static Optional<RejectedRow> refuse(Loading loading, RefusedException refusal) {
        loading.fail(refusal);
        Optional<RejectedRow> row =
                Optional.ofNullable(refusal.reject()).map(reject -> new RejectedRow(loading.load(), reject));
        row.ifPresent(listed -> loading.countRefusedRow());
        return row;
    }
}
