package io.filebus.engine.model;

import io.filebus.bus.Block;
import io.filebus.ledger.BlockRecords;
import io.filebus.ledger.BusBlock;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.Load;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** The queries of {@code store.BlockStore}. */
record MemoryBlocks(MemoryStorage store) implements BlockRecords {
    /** What people see of an output of the stored bus. */
    static List<Block> visible(Disk disk, String operator) {
        return disk.all(BusBlock.class).stream()
                .filter(block -> block.operator().equals(operator) && kept(block))
                .filter(block -> Set.of(Load.State.PUBLISHING, Load.State.LOADED)
                        .contains(disk.get(Load.class, loadOf(block)).state()))
                .map(BusBlock::block)
                .toList();
    }

    private static long loadOf(BusBlock block) {
        return (Long) Entities.get(block, "loadId");
    }

    private static boolean kept(BusBlock block) {
        return (Boolean) Entities.get(block, "kept");
    }

    @Override
    public Block read(long id) {
        return store.select(BusBlock.class, block -> block.id() == id).stream()
                .findAny()
                .orElseThrow(() -> new ConflictException("The rows were removed while they were being read."))
                .block();
    }

    @Override
    public List<Long> staged(long load, String operator) {
        return store
                .select(
                        BusBlock.class,
                        block -> loadOf(block) == load && block.operator().equals(operator))
                .stream()
                .sorted(Comparator.comparing(block -> (Integer) Entities.get(block, "place")))
                .map(BusBlock::id)
                .toList();
    }

    @Override
    public void deleteAll(long load) {
        store.delete(BusBlock.class, block -> loadOf(block) == load);
    }

    @Override
    public void delete(long load, String operator) {
        store.delete(
                BusBlock.class,
                block -> loadOf(block) == load && block.operator().equals(operator));
    }

    @Override
    public void deletePublished(long load) {
        store.delete(BusBlock.class, block -> loadOf(block) == load && !kept(block));
    }
}
