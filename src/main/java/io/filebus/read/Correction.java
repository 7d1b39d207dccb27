package io.filebus.read;

import java.util.Map;

/**
 * Texts that take the place of some cells of a record, by column name.
 *
 * @param plain whether they are tried in the plain spelling first, and not only in the file's
 */
public record Correction(Map<String, String> cells, boolean plain) {}
