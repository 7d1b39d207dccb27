package io.filebus.engine.model;

import io.filebus.engine.GroupReader;
import io.filebus.engine.LoadGroup;
import io.filebus.engine.Staged;
import io.filebus.ledger.Storage;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Takes a group through the steps and transactions of {@code batch-jobs/load.xml}. */
record BatchJob(LoadGroup group, Storage storage, Dice dice) {
    private interface Work {
        boolean run() throws IOException, SQLException;
    }

    void run() {
        try {
            inTransaction(() -> {
                group.openReader();
                return true;
            });
            boolean more = true;
            while (more) {
                more = inTransaction(this::chunk);
            }
            group.commit();
            group.publish();
            group.archive();
        } catch (IOException | SQLException | RuntimeException e) {
            // The batch runtime only fails the job. The group has told the worker why.
        } finally {
            group.close();
        }
    }

    /** It ends by chance, as it does by time in the server. Returns whether there may be more items. */
    private boolean chunk() throws IOException, SQLException {
        List<Staged> items = new ArrayList<>();
        GroupReader.Item item;
        do {
            item = group.read();
            if (item != null) {
                group.process(item).ifPresent(items::add);
            }
        } while (item != null && !dice.oneIn(2));
        if (!items.isEmpty()) {
            group.write(items);
        }
        group.checkpoint();
        return item != null;
    }

    private boolean inTransaction(Work work) {
        return storage.fromTransaction(() -> {
            try {
                return work.run();
            } catch (IOException | SQLException e) {
                throw new IllegalStateException(e);
            }
        });
    }
}
