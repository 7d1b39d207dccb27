package io.filebus.operator;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.jspecify.annotations.Nullable;

/** A set of keys that moves to a file whenever it outgrows its memory. */
final class Keys implements AutoCloseable {
    /** What a string and its place in a hash set take besides the characters. */
    private static final int ENTRY_BYTES = 88;

    private final long memoryAllowed;
    private final Supplier<Path> scratch;
    private final Set<String> held = new HashSet<>();
    private long heldBytes;
    private @Nullable Spill spill;

    private record Spill(Path file, MVStore store, MVMap<String, Boolean> keys) {}

    Keys(long memoryAllowed, Supplier<Path> scratch) {
        this.memoryAllowed = memoryAllowed;
        this.scratch = scratch;
    }

    boolean contains(String key) {
        return held.contains(key) || (spill != null && spill.keys().containsKey(key));
    }

    void addAll(Set<String> keys) {
        held.addAll(keys);
        heldBytes +=
                keys.stream().mapToLong(key -> ENTRY_BYTES + 2L * key.length()).sum();
        if (heldBytes > memoryAllowed) {
            Spill disk = spill == null ? open() : spill;
            spill = disk;
            held.stream().sorted().forEach(key -> disk.keys().put(key, true));
            disk.store().commit();
            held.clear();
            heldBytes = 0;
        }
    }

    private Spill open() {
        try {
            Path file = Files.createTempFile(scratch.get(), "distinct", ".keys");
            MVStore store = new MVStore.Builder()
                    .fileName(file.toString())
                    .autoCommitDisabled()
                    .open();
            store.setRetentionTime(0);
            store.setVersionsToKeep(0);
            return new Spill(file, store, store.openMap("keys"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        if (spill != null) {
            spill.store().closeImmediately();
            try {
                Files.deleteIfExists(spill.file());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
