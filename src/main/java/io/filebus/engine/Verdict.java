package io.filebus.engine;

import io.filebus.fault.Faults;
import io.filebus.ledger.FileEvent;
import io.filebus.ledger.LedgerFile;
import org.jspecify.annotations.Nullable;

/** What admission makes of a claimed file. */
sealed interface Verdict {
    /** It is to be read: as a file of its own, in place of a loaded one, or as more of one. */
    record Admitted(
            @Nullable LedgerFile supersedes, @Nullable LoadedFile amends) implements Verdict {}

    /**
     * It is not to be read now.
     *
     * @param failure what fails the run, if this does
     * @param grewFrom the loaded file that it is a longer version of
     */
    record Decided(
            FileEvent event,
            @Nullable String failure,
            @Nullable LedgerFile grewFrom) implements Verdict {
        Decided(FileEvent event, @Nullable String failure) {
            this(event, failure, null);
        }
    }

    static Verdict unreadable(LedgerFile file, Exception fault) {
        return new Decided(
                new FileEvent.Postponed("Not loaded yet, and to be tried again: " + Faults.explain(fault)),
                file.name() + " cannot be read: " + Faults.explain(fault));
    }
}
