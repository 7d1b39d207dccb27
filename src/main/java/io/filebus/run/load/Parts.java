package io.filebus.run.load;

import io.filebus.bus.Portion;
import io.filebus.bus.Portions;
import io.filebus.run.Lease;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parts of one file, read side by side as the partitions of a batch job, and given out in the file's order. */
final class Parts implements Portions {
    private static final int AHEAD = 3;

    private final List<Portions> streams;
    private final List<Handover<Object>> queues = new ArrayList<>();
    private final Lease lease;
    private final Jobs.Job job;
    private int turn;

    Parts(List<Portions> streams, Jobs jobs, Lease lease) {
        this.streams = streams;
        this.lease = lease;
        streams.forEach(stream -> queues.add(new Handover<>(AHEAD)));
        this.job = jobs.start("parts", this);
    }

    int count() {
        return streams.size();
    }

    /** The work of one partition. A fault takes its place in the queue, so that it comes out where a serial read would meet it. */
    void read(int part) throws InterruptedException {
        Handover<Object> queue = queues.get(part);
        try {
            Portion portion = streams.get(part).next();
            while (portion != null && queue.put(portion)) {
                portion = streams.get(part).next();
            }
            queue.end();
        } catch (IOException | RuntimeException | Error e) {
            queue.put(e);
        }
    }

    @Override
    public @Nullable Portion next() throws IOException {
        try {
            Object next = queues.get(turn).take(lease::check).orElse(null);
            turn = (turn + 1) % queues.size();
            return switch (next) {
                case null -> null;
                case IOException fault -> throw fault;
                case RuntimeException fault -> throw fault;
                case Error fault -> throw fault;
                default -> (Portion) next;
            };
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IOException("interrupted", e);
        }
    }

    @Override
    public void close() {
        queues.forEach(Handover::abandon);
        job.await();
    }
}
