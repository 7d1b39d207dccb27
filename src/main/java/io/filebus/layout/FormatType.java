package io.filebus.layout;

import static io.filebus.layout.Trait.DELIMITERS;
import static io.filebus.layout.Trait.ELEMENTS;
import static io.filebus.layout.Trait.ENCODING;
import static io.filebus.layout.Trait.GRID;
import static io.filebus.layout.Trait.LINES;
import static io.filebus.layout.Trait.MARKED_TABLES;
import static io.filebus.layout.Trait.NODES;
import static io.filebus.layout.Trait.ONE_VALUE;
import static io.filebus.layout.Trait.OWN_NUMBERS;
import static io.filebus.layout.Trait.SHEETS;
import static io.filebus.layout.Trait.WIDTHS;
import static io.filebus.layout.Trait.WRITABLE;

import io.filebus.bus.Word;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The kinds of file that Filebus reads and writes. Code outside a format's package asks for a {@link Trait}. */
public enum FormatType implements Word {
    CSV(ENCODING, GRID, LINES, DELIMITERS, WRITABLE),
    FIXED(ENCODING, GRID, LINES, WIDTHS, WRITABLE),
    XLSX(GRID, SHEETS, OWN_NUMBERS, WRITABLE),
    HTML(ENCODING, GRID, SHEETS, MARKED_TABLES),
    SPREADSHEETML(ENCODING, GRID, SHEETS, OWN_NUMBERS),
    JSON(ENCODING, NODES, OWN_NUMBERS, WRITABLE),
    JSONL(ENCODING, NODES, LINES, OWN_NUMBERS, WRITABLE),
    XML(ENCODING, NODES, ELEMENTS, WRITABLE),
    TEXT(ENCODING, ONE_VALUE, LINES, WRITABLE),
    BINARY(ONE_VALUE, WRITABLE);

    @SuppressWarnings("ImmutableEnumChecker") // It is filled once, and never given out.
    private final Set<Trait> traits = EnumSet.noneOf(Trait.class);

    FormatType(Trait... traits) {
        Collections.addAll(this.traits, traits);
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }

    /** Whether a layout of this type holds for a file of the other. */
    public boolean reads(@Nullable FormatType other) {
        return this == other || (other != null && has(SHEETS) && other.has(SHEETS));
    }

    /** The type that takes a file of this one as one value. */
    public FormatType asOneValue() {
        return has(ENCODING) ? TEXT : BINARY;
    }
}
