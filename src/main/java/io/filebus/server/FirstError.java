package io.filebus.server;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.SimpleFormatter;
import org.jspecify.annotations.Nullable;

/** Keeps the first error in the log, since Payara only logs a failed deployment and then says that it is ready. */
public final class FirstError extends Handler {
    private static final AtomicReference<@Nullable String> FIRST = new AtomicReference<>();

    static Optional<String> get() {
        return Optional.ofNullable(FIRST.get());
    }

    @Override
    public void publish(LogRecord entry) {
        if (entry.getLevel().intValue() >= Level.SEVERE.intValue() && FIRST.get() == null) {
            Throwable thrown = entry.getThrown();
            String message =
                    thrown == null ? new SimpleFormatter().formatMessage(entry) : StartException.reason(thrown);
            FIRST.compareAndSet(
                    null, String.valueOf(message).lines().findFirst().orElse(""));
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
}
