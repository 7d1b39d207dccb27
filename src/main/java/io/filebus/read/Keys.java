package io.filebus.read;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.h2.mvstore.MVMap;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.h2.mvstore.type.LongDataType;
import org.h2.mvstore.type.StringDataType;
import org.jspecify.annotations.Nullable;

/** Keys that have been met, each with its line. They move to a file whenever they outgrow their memory. */
public final class Keys implements Closeable {
    private static final int MEMORY = 16 << 20;
    private static final int ENTRY_SIZE = 110;

    private final long memory;
    private final Supplier<Path> scratch;
    private final Map<String, Long> recent = new HashMap<>();
    private long size;
    private @Nullable Spill spill;

    private record Spill(Path file, MVStore store, MVMap<String, Long> lines) {}

    Keys() {
        this(MEMORY, () -> Path.of(System.getProperty("java.io.tmpdir")));
    }

    /** Holds about {@code memory} bytes, and the rest in a file in the scratch folder. */
    public Keys(long memory, Supplier<Path> scratch) {
        this.memory = memory;
        this.scratch = scratch;
    }

    /** The line that has the key, or null if none has. */
    public @Nullable Long line(String key) throws IOException {
        Long line = recent.get(key);
        try {
            return line != null || spill == null ? line : spill.lines().get(key);
        } catch (MVStoreException e) {
            throw new IOException("Cannot read the values of unique columns back: " + e.getMessage(), e);
        }
    }

    public void add(String key, long line) throws IOException {
        recent.put(key, line);
        size += ENTRY_SIZE + 2L * key.length();
        if (size < memory) {
            return;
        }
        try {
            Spill to = spill == null ? open() : spill;
            spill = to;
            // In key order, so that each page is written once a spill.
            for (var entry : new TreeMap<>(recent).entrySet()) {
                to.lines().put(entry.getKey(), entry.getValue());
                if (to.store().getUnsavedMemory() > MEMORY / 2) {
                    to.store().commit();
                }
            }
        } catch (MVStoreException e) {
            throw new IOException("Cannot keep the values of unique columns on disk: " + e.getMessage(), e);
        }
        recent.clear();
        size = 0;
    }

    @Override
    public void close() throws IOException {
        if (spill != null) {
            spill.store().closeImmediately();
            Files.deleteIfExists(spill.file());
        }
    }

    private Spill open() throws IOException {
        Path file = Files.createTempFile(scratch.get(), "filebus-keys", ".db");
        MVStore store = new MVStore.Builder()
                .fileName(file.toString())
                .autoCommitDisabled()
                .open();
        store.setRetentionTime(0);
        store.setVersionsToKeep(0);
        var lines = new MVMap.Builder<String, Long>()
                .keyType(StringDataType.INSTANCE)
                .valueType(LongDataType.INSTANCE);
        return new Spill(file, store, store.openMap("lines", lines));
    }
}
