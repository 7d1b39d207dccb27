package io.filebus.security;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.commons.collections4.map.LRUMap;

/**
 * Slows the guessing of passwords on this node. After some failures each further try must wait, twice as long each
 * time, but never over a minute; and a try that comes too soon does not lengthen the wait. Failures elsewhere do not
 * hold a user up at an address from which they have logged in before.
 */
final class Guesses {
    private static final Duration LONGEST = Duration.ofMinutes(1);
    private static final Duration FORGOTTEN_AFTER = Duration.ofHours(1);
    private static final int REMEMBERED = 10_000;

    /** Whose failures are counted together, and how many of them cost nothing. */
    private record Key(String name, String address, int free) {
        static Key of(String name, String address) {
            return new Key(name, address, 5);
        }
    }

    private record Failures(int count, Instant last) {}

    private final Map<Key, Failures> failures = new LRUMap<>(REMEMBERED);
    private final Map<Key, Boolean> familiar = new LRUMap<>(REMEMBERED);

    /**
     * How long the caller must still wait. If that is zero they may try, and the try counts as a failure until it has
     * {@link #succeeded}, so that nothing is gained by making many at once.
     */
    synchronized Duration begin(String name, String address, Instant now) {
        List<Key> keys = keys(name, address);
        Instant next =
                keys.stream().map(this::nextTry).max(Comparator.naturalOrder()).orElseThrow();
        if (next.isAfter(now)) {
            return Duration.between(now, next);
        }
        for (Key key : keys) {
            Failures before = failures.get(key);
            boolean fresh =
                    before == null || before.last().plus(FORGOTTEN_AFTER).isBefore(now);
            failures.put(key, new Failures(before == null || fresh ? 1 : before.count() + 1, now));
        }
        return Duration.ZERO;
    }

    synchronized void succeeded(String name, String address) {
        keys(name, address)
                .forEach(key ->
                        failures.computeIfPresent(key, (same, past) -> new Failures(past.count() - 1, past.last())));
        failures.remove(Key.of(name, address));
        familiar.put(Key.of(name, address), true);
    }

    private List<Key> keys(String name, String address) {
        Key both = Key.of(name, address);
        return familiar.containsKey(both)
                ? List.of(both)
                : List.of(both, new Key(name, "", 20), new Key("", address, 50));
    }

    private Instant nextTry(Key key) {
        Failures past = failures.get(key);
        if (past == null || past.count() < key.free()) {
            return Instant.EPOCH;
        }
        return past.last().plusSeconds(Math.min(1L << Math.min(past.count() - key.free(), 30), LONGEST.toSeconds()));
    }
}
