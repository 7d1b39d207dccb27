package io.filebus.engine.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The committed records of the store, which all nodes share. They are never changed in place. */
final class Disk {
    static final int IDS_IN_A_BLOCK = 500;

    /** A null entity stands for none. */
    record Write(Class<?> type, long id, Object entity) {}

    private final Map<Class<?>, NavigableMap<Long, Object>> tables = new HashMap<>();

    /** For each commit that is not forced yet, the writes that undo it. */
    private final List<List<Write>> unforced = new ArrayList<>();

    private long runs;
    private long blocksOfIds;
    private long commits;

    NavigableMap<Long, Object> table(Class<?> type) {
        return tables.computeIfAbsent(type, none -> new TreeMap<>());
    }

    <T> List<T> all(Class<T> type) {
        return table(type).values().stream().map(type::cast).toList();
    }

    /** Null if there is none. */
    <T> T get(Class<T> type, long id) {
        return type.cast(table(type).get(id));
    }

    void commit(List<Write> writes) {
        if (!writes.isEmpty()) {
            unforced.add(writes.stream().map(this::apply).toList());
            commits++;
        }
    }

    private Write apply(Write write) {
        Map<Long, Object> table = table(write.type());
        Object before = write.entity() == null ? table.remove(write.id()) : table.put(write.id(), write.entity());
        return new Write(write.type(), write.id(), before);
    }

    void force() {
        unforced.clear();
    }

    /** Loses the last of the commits that were not forced, often all of them, and returns their number. */
    int cutPower(Dice dice) {
        int lost = dice.oneIn(2) ? unforced.size() : dice.between(0, unforced.size());
        for (int i = 0; i < lost; i++) {
            unforced.removeLast().forEach(this::apply);
        }
        force();
        return lost;
    }

    /** How many commits have changed anything. */
    long commits() {
        return commits;
    }

    long nextRun() {
        return ++runs;
    }

    /** Each node draws its ids from a block of its own, so a later record may have a lower id. */
    long nextBlockOfIds() {
        return ++blocksOfIds * IDS_IN_A_BLOCK;
    }
}
