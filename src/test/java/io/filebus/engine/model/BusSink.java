package io.filebus.engine.model;

import java.util.List;

/** The stored bus. */
record BusSink(String name) implements Sink {
    @Override
    public String json() {
        return "'type': 'outputBus'";
    }

    @Override
    public List<Row> read(World world) {
        return MemoryBlocks.visible(world.disk, name).stream()
                .flatMap(block -> Row.of(block).stream())
                .toList();
    }
}
