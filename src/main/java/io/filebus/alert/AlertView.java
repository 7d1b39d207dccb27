package io.filebus.alert;

import io.filebus.store.Alert;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An alert as users see it.
 *
 * @param recipient empty for the webhook
 * @param error why the last try failed; null once it is sent
 */
public record AlertView(
        long id,
        Alert.Channel channel,
        String recipient,
        String subject,
        Instant createdAt,
        @Nullable Instant sentAt,
        int tries,
        @Nullable String error) {
    static AlertView of(Alert alert) {
        return new AlertView(
                alert.id(),
                alert.recipient().channel(),
                alert.recipient().address(),
                alert.subject(),
                alert.createdAt(),
                alert.sentAt(),
                alert.tries(),
                alert.error());
    }
}
