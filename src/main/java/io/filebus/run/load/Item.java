package io.filebus.run.load;

import io.filebus.bus.Portion;
import org.jspecify.annotations.Nullable;

/** What the batch step passes from its reader to its processor. Each load is an opening, its rows, and an end. */
sealed interface Item {
    Loading loading();

    /** The input has been opened. */
    record Opening(Loading loading, Input.Opened opened) implements Item {}

    /** The portion with this number, from 0, as it was read. */
    record Read(Loading loading, int number, Portion portion) implements Item {}

    /** There are no more rows, because of the fault if there is one. */
    record End(Loading loading, @Nullable Throwable fault) implements Item {}
}
