package io.filebus.store;

import io.filebus.bus.Word;

/** What a user may do. Each role includes those before it. */
public enum Role implements Word {
    /** Looks at everything but secrets. */
    VIEWER,
    /** Also starts, cancels, retries and withdraws. */
    OPERATOR,
    /** Also changes projects, connections and users. */
    ADMINISTRATOR;

    public boolean includes(Role other) {
        return compareTo(other) >= 0;
    }
}
