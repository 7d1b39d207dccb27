package io.filebus.detect;

import static io.filebus.format.Samples.source;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.filebus.layout.Layout;
import io.filebus.project.Documents;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Detection of bytes in memory. */
final class Detecting {
    private Detecting() {}

    static Detection detect(String text) {
        return detect(text.getBytes(UTF_8), null);
    }

    static Detection detect(byte[] bytes, String hint) {
        try {
            return Detector.detect(source(bytes), Layout.UNKNOWN, hint);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Detection settle(String text) {
        return settle(text, "{}");
    }

    /** The layout is JSON with single quotes. */
    static Detection settle(String text, String layout) {
        try {
            return Detector.settle(
                    source(text.getBytes(UTF_8)), Documents.read(layout.replace('\'', '"'), Layout.class), null);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The columns as {@code name:Type}, with the pattern after another colon. */
    static String columns(Detection detection) {
        return detection.columns().stream()
                .map(column -> column.name() + ":" + column.type().word()
                        + (column.pattern() == null ? "" : ":" + column.pattern()))
                .collect(joining(" "));
    }
}
