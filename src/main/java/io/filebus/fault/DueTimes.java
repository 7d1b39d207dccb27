package io.filebus.fault;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** When each of some things is next to be done. It is only in memory. Safe for any thread. */
public final class DueTimes<K> {
    private final Map<K, Instant> times = new HashMap<>();

    /** Makes the key due at the time, unless it is due earlier. */
    public synchronized void noLaterThan(K key, Instant time) {
        times.merge(key, time, (one, other) -> one.isBefore(other) ? one : other);
    }

    /** The keys that are due, those that have waited longest first. */
    public synchronized List<K> due(Instant now) {
        return times.entrySet().stream()
                .filter(entry -> !entry.getValue().isAfter(now))
                .sorted(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .toList();
    }

    /** Call it before the work, so that a request that comes during the work is kept. */
    public synchronized void remove(K key) {
        times.remove(key);
    }
}
