package io.filebus.run.load;

import io.filebus.bus.Portion;
import io.filebus.bus.Portions;
import io.filebus.operator.Flow;
import io.filebus.read.Reading;
import io.filebus.run.Lease;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;

/** Reads the inputs of a group, one after another, ahead of the batch step, so that parsing overlaps writing. */
final class Feeder implements Callable<Boolean> {
    private final Flow flow;
    private final List<Loading> group;
    private final Handover<Item> items;
    private final Jobs jobs;
    private final Lease lease;

    Feeder(Flow flow, List<Loading> group, Handover<Item> items, Jobs jobs, Lease lease) {
        this.flow = flow;
        this.group = group;
        this.items = items;
        this.jobs = jobs;
        this.lease = lease;
    }

    /** Whether it came to the end. */
    @Override
    public Boolean call() throws InterruptedException {
        for (Loading loading : group) {
            Throwable fault = null;
            try {
                feed(loading);
            } catch (IOException | SQLException | RuntimeException | Error e) {
                fault = e instanceof UncheckedIOException wrapper ? wrapper.getCause() : e;
            }
            if (!items.put(new Item.End(loading, fault))) {
                return false;
            }
        }
        items.end();
        return true;
    }

    private void feed(Loading loading) throws IOException, SQLException, InterruptedException {
        Input.Opened opened = loading.input().open(flow, loading.parameters());
        try (Portions whole = opened.portions();
                Portions portions = inParts(opened, loading.input().ways()).orElse(null)) {
            Portions source = portions == null ? whole : portions;
            boolean wanted = items.put(new Item.Opening(loading, opened));
            for (int number = 0; wanted && loading.worthReading(); number++) {
                Portion portion = source.next();
                wanted = portion != null && items.put(new Item.Read(loading, number, portion));
            }
        }
    }

    private Optional<Portions> inParts(Input.Opened opened, int ways) throws IOException {
        Reading reading = opened.reading();
        if (reading == null || ways == 1) {
            return Optional.empty();
        }
        List<Portions> parts = reading.split(ways);
        return parts.size() == 1 ? Optional.empty() : Optional.of(new Parts(parts, jobs, lease));
    }
}
