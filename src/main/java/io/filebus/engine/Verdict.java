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
     * It is a loaded file that its writer has completed. It stays claimed, to be admitted again in a group of its own.
     *
     * @param shorter null if only another input of the file has loaded the shorter one
     * @param paused whether it is known that the shorter one was not finished
     */
    record Longer(@Nullable LedgerFile shorter, boolean paused) implements Verdict {}

    /**
     * It is not to be read now.
     *
     * @param failure what fails the run, if this does
     */
    record Decided(FileEvent event, @Nullable String failure, FirstParts.Fate firstPart) implements Verdict {
        Decided(FileEvent event, @Nullable String failure) {
            this(event, failure, FirstParts.Fate.NONE);
        }
    }

    static Verdict unreadable(LedgerFile file, Exception fault) {
        return new Decided(
                new FileEvent.Postponed("Not loaded yet, and to be tried again: " + Faults.explain(fault)),
                file.name() + " cannot be read: " + Faults.explain(fault));
    }
}
