package io.filebus.fault;

import java.time.Duration;

/** How long to wait before trying again: soon at first, so that a short outage costs little, and seldom in a long one. */
public final class Backoff {
    private static final int QUICK_TRIES = 20;
    private static final int QUICK_SECONDS = 20;
    private static final Duration SLOW = Duration.ofMinutes(5);

    private Backoff() {}

    public static Duration after(long failedTries) {
        return failedTries > QUICK_TRIES ? SLOW : Duration.ofSeconds(Math.min(1L << failedTries, QUICK_SECONDS));
    }
}
