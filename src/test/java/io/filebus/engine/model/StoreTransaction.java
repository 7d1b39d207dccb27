package io.filebus.engine.model;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** An open transaction of the store. It reads what is committed, and keeps one managed copy of each record. */
final class StoreTransaction {
    private record Key(Class<?> type, long id) {}

    private final Disk disk;
    private final Map<Key, Object> asRead = new HashMap<>();

    /** Null for a record that was removed. */
    private final Map<Key, Object> managed = new LinkedHashMap<>();

    private final Set<Key> locked = new HashSet<>();
    private boolean doomed;

    StoreTransaction(Disk disk) {
        this.disk = disk;
    }

    /** In the order of their ids. The database decides which, but a record that was read before stays as it was. */
    <T> List<T> select(Class<T> type, Predicate<T> wanted) {
        Map<Long, Object> visible = disk.table(type);
        if (managed.keySet().stream().anyMatch(key -> key.type() == type)) {
            visible = new TreeMap<>(disk.table(type));
            for (Map.Entry<Key, Object> own : managed.entrySet()) {
                if (own.getKey().type() == type) {
                    visible.put(own.getKey().id(), flushed(own.getKey()));
                }
            }
        }
        List<T> found = new ArrayList<>();
        visible.forEach((id, entity) -> {
            if (entity != null && wanted.test(type.cast(entity))) {
                found.add(find(type, id).orElseThrow());
            }
        });
        return found;
    }

    /** The committed record with this transaction's changes. Null if either has removed it. */
    private Object flushed(Key key) {
        Object own = managed.get(key);
        Object stored = disk.get(key.type(), key.id());
        if (own == null || !asRead.containsKey(key) || Objects.equals(stored, asRead.get(key))) {
            return own;
        }
        Object merged = stored == null ? null : Entities.copy(stored);
        if (merged != null) {
            Entities.carryChanges(asRead.get(key), own, merged);
        }
        return merged;
    }

    <T> Optional<T> find(Class<T> type, long id) {
        var key = new Key(type, id);
        T stored = disk.get(type, id);
        if (!managed.containsKey(key) && stored != null) {
            asRead.put(key, stored);
            managed.put(key, Entities.copy(stored));
        }
        return Optional.ofNullable(type.cast(managed.get(key)));
    }

    /** The first lock on a record reads it afresh. */
    <T> Optional<T> lock(Class<T> type, long id) {
        var key = new Key(type, id);
        T stored = disk.get(type, id);
        if (locked.add(key) && asRead.containsKey(key) && stored != null) {
            Entities.carryChanges(asRead.put(key, stored), stored, managed.get(key));
        }
        return find(type, id);
    }

    void add(Object entity) {
        managed.put(new Key(entity.getClass(), Entities.id(entity)), entity);
    }

    void remove(Object entity) {
        if (!managed.replace(new Key(entity.getClass(), Entities.id(entity)), entity, null)) {
            throw new IllegalArgumentException("Only a record that was found in this transaction can be removed.");
        }
    }

    boolean holdsLocks() {
        return !locked.isEmpty();
    }

    /** It can only be rolled back from now on. */
    void doom() {
        doomed = true;
    }

    void requireAlive() {
        if (doomed) {
            throw new Outage("The transaction was rolled back.");
        }
    }

    void commit() {
        requireAlive();
        List<Disk.Write> writes = new ArrayList<>();
        managed.forEach((key, entity) -> {
            Object stored = disk.get(key.type(), key.id());
            if (entity == null || !asRead.containsKey(key)) {
                writes.add(new Disk.Write(key.type(), key.id(), entity == null ? null : Entities.copy(entity)));
            } else if (stored != null) {
                Object updated = Entities.copy(stored);
                if (Entities.carryChanges(asRead.get(key), entity, updated)) {
                    writes.add(new Disk.Write(key.type(), key.id(), updated));
                }
            }
        });
        disk.commit(writes);
    }
}
