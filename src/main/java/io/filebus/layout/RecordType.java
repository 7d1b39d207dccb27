package io.filebus.layout;

import io.filebus.bus.Word;
import org.jspecify.annotations.Nullable;

/**
 * One kind of record in a fixed-width file that mixes several. A record is of the first type whose code it has.
 *
 * @param code the text that marks such a record
 * @param start where the code stands, from 1; by default at the start
 */
public record RecordType(
        String name, Role role, String code, @Nullable Integer start) {
    /** What becomes of a record. */
    public enum Role implements Word {
        /** Its values repeat on the details that follow. */
        HEADER,
        /** It makes a row. */
        DETAIL,
        /** Its values are a footer row. */
        TRAILER,
        /** It is skipped. */
        FILLER
    }
}
