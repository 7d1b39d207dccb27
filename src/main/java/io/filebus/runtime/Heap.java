package io.filebus.runtime;

import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;

/** Tells a heap that is full from one that only holds garbage: collecting it takes most of the time, and frees little. */
final class Heap {
    private static final double MOST_COLLECTING = 0.6;
    private static final double LEAST_FREE = 0.1;

    private long checkedAt = System.nanoTime();
    private long collected = collectingMillis();

    /** Judges the time since the last call. */
    String check() throws IOException {
        long now = System.nanoTime();
        long total = collectingMillis();
        boolean busy = total - collected > MOST_COLLECTING * TimeUnit.NANOSECONDS.toMillis(now - checkedAt);
        checkedAt = now;
        collected = total;

        Runtime jvm = Runtime.getRuntime();
        long size = jvm.maxMemory();
        long free = size - jvm.totalMemory() + jvm.freeMemory();
        if (busy && free < LEAST_FREE * size) {
            throw new IOException(
                    "The heap of " + (size >> 20) + " MB is full. Give Filebus more with -Xmx in JAVA_OPTS.");
        }
        return (free >> 20) + " of " + (size >> 20) + " MB free in the heap";
    }

    private static long collectingMillis() {
        return ManagementFactory.getGarbageCollectorMXBeans().stream()
                .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                .sum();
    }
}
