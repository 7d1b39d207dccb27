package io.filebus.engine.model;

import java.util.List;
import java.util.Map;

/** A queue that nobody empties. */
record QueueSink(String name) implements Sink {
    @Override
    public String json() {
        return "'type': 'outputQueue', 'queue': '" + name + "'";
    }

    @Override
    public boolean handsOn() {
        return true;
    }

    @Override
    public List<Row> read(World world) {
        return world.queues.getOrDefault(name, Map.of()).values().stream()
                .flatMap(List::stream)
                .toList();
    }
}
