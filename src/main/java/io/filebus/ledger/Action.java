package io.filebus.ledger;

import io.filebus.bus.Word;
import java.util.Locale;

/** What a person can ask to be done with a file. */
public enum Action implements Word {
    LOAD_NEW_ROWS,
    LOAD_GOOD_ROWS,
    RETRY,
    LOAD_ANYWAY,
    DISMISS,
    WITHDRAW;

    /** As REST has it, such as {@code load-anyway}. */
    @Override
    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
