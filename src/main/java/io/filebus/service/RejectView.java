package io.filebus.service;

import io.filebus.bus.Reject;
import io.filebus.ledger.RejectedRow;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A bad row as users see it.
 *
 * @param row the text of its cells by column, with any corrections
 */
public record RejectView(
        long id,
        long run,
        String file,
        long line,
        @Nullable String column,
        String raw,
        String reason,
        Map<String, String> row,
        boolean replayed) {

    public static RejectView of(RejectedRow stored) {
        Reject reject = stored.reject();
        return new RejectView(
                stored.id(),
                stored.run(),
                reject.file(),
                reject.line(),
                reject.column(),
                reject.raw(),
                reject.reason(),
                reject.row(),
                stored.replayLoad() != null);
    }
}
