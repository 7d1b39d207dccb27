package io.filebus.server;

import java.util.logging.LogManager;

/** Keeps the log open while the server stops. Java's own manager closes it as soon as the signal comes. */
public final class LastingLog extends LogManager {
    @Override
    public void reset() {
        if (Thread.currentThread().getClass().getEnclosingClass() != LogManager.class) {
            super.reset();
        }
    }
}
