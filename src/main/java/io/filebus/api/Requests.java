package io.filebus.api;

import io.filebus.bus.Word;
import io.filebus.project.Documents;
import io.filebus.project.InvalidException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads the parts of a request, with errors that name them. */
final class Requests {
    private static final int MOST_BYTES = 48 << 20;

    private Requests() {}

    /** The body as a document, whatever its content type says. No body at all is an empty object. */
    static <T> T body(InputStream in, Class<T> type) throws IOException {
        byte[] bytes = in.readNBytes(MOST_BYTES + 1);
        if (bytes.length > MOST_BYTES) {
            throw new InvalidException("", "the body is larger than " + (MOST_BYTES >> 20) + " MB");
        }
        String text = new String(bytes, StandardCharsets.UTF_8);
        return Documents.read(text.isBlank() ? "{}" : text, type);
    }

    static long number(String field, @Nullable String text, long usual) {
        if (text == null || text.isEmpty()) {
            return usual;
        }
        if (!text.matches("\\d{1,18}")) {
            throw new InvalidException(field, "expected a whole number from 0, found " + text);
        }
        return Long.parseLong(text);
    }

    static <W extends Enum<W> & Word> @Nullable W word(String field, @Nullable String text, Class<W> type) {
        if (text == null || text.isEmpty()) {
            return null;
        }
        List<W> words = List.of(type.getEnumConstants());
        return words.stream()
                .filter(word -> word.word().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new InvalidException(
                        field,
                        "expected one of "
                                + words.stream().map(each -> each.word()).collect(Collectors.joining(", ")) + ", found "
                                + text));
    }
}
