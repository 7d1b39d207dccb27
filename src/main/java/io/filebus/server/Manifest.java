package io.filebus.server;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The first entry of a backup. After it comes {@code <table>.jsonl} for each table: one JSON object a row, with bytes
 * in base64.
 *
 * @param schema the version of the last migration
 * @param rows how many each table has
 * @param sequences the next value of each
 * @param keyHash a slow hash of the key that the secrets are encrypted with; null if there are none, and empty if the
 *     key was not at hand
 */
public record Manifest(
        String schema,
        String madeAt,
        Map<String, Long> rows,
        Map<String, Long> sequences,
        @Nullable String keyHash) {
    static final String ENTRY = "filebus-backup.json";

    public long totalRows() {
        return rows.values().stream().mapToLong(Long::longValue).sum();
    }
}
