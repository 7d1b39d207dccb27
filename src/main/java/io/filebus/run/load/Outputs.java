package io.filebus.run.load;

import io.filebus.database.Targets;
import io.filebus.ledger.BusBlock;
import io.filebus.operator.Delivery;
import io.filebus.operator.Flow;
import io.filebus.project.OutputParameters;
import io.filebus.project.OutputTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Gives rows to the outputs. Tables get them at once, in their open transactions, so that the database works while the
 * next block is parsed. All else is made ready for the store.
 */
final class Outputs {
    private final Flow flow;
    private final Targets targets;

    Outputs(Flow flow, Targets targets) {
        this.flow = flow;
        this.targets = targets;
    }

    /** Returns the blocks that must wait in the store. */
    List<BusBlock> deliver(Loading loading, int portion, List<Delivery> deliveries) throws SQLException {
        List<BusBlock> blocks = new ArrayList<>();
        for (Delivery delivery : deliveries) {
            boolean kept = !(delivery.output() instanceof OutputParameters);
            if (delivery.output() instanceof OutputTable table) {
                loading.markWroteTables();
                targets.write(loading.load().loadId(), table, delivery.block());
                // A later database may be down when its turn to commit comes, and the file may have changed by then.
                kept = !Commits.decides(flow, table, loading.parameters());
            }
            if (kept && delivery.block().size() > 0) {
                blocks.add(new BusBlock(loading.load().id(), delivery.output(), portion, delivery.block()));
            }
        }
        return blocks;
    }
}
