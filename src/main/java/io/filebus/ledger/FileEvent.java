package io.filebus.ledger;

import io.filebus.folder.Stamp;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What can happen to a file's record. {@link LedgerFile#apply} says in which states, and what follows. */
public sealed interface FileEvent {
    /** It is not ready, or no run has taken it yet. */
    record Waits(String reason) implements FileEvent {}

    /** Its size or times are new, so it must settle again. */
    record Changed(Stamp stamp, String reason) implements FileEvent {}

    /** Its writer has gone on with it where no scan sees that. It is to be read at the given time. */
    record Grew(Stamp stamp, Instant readAt, String reason) implements FileEvent {}

    /** The first part of a file was withdrawn, so this one is to be judged again, at once and as it is. */
    record Reopened(String reason) implements FileEvent {}

    /** It is not meant for this input. */
    record Ignored(String reason) implements FileEvent {}

    /** It went away before it was read. */
    record Vanished() implements FileEvent {}

    /** A run is to read it, though it has had an outcome or no scan would find it. */
    record Requested(Set<Waiver> waivers, Stamp stamp) implements FileEvent {}

    /**
     * A run has taken it.
     *
     * @param orderTime its place in the feed's order, unless it has one
     * @param unit the records of all the project's inputs that read it
     */
    record Claimed(long run, Instant orderTime, List<Long> unit) implements FileEvent {}

    /** A fault that is not the file's own. It is tried again after a back-off. */
    record Postponed(String reason) implements FileEvent {}

    record Skipped(FileCause cause, String reason) implements FileEvent {}

    record Held(FileCause cause, String reason) implements FileEvent {}

    /** {@code blocking} makes the later files of its feed wait. */
    record Refused(String reason, boolean blocking) implements FileEvent {}

    record Loaded(Load load, long rows, Load.Details details) implements FileEvent {}

    /** Corrected rejects have added rows to it, or all outputs have now got those that it has. */
    record Amended(long rows) implements FileEvent {}

    /** Its run was abandoned before every output had its rows. It gets no after-read action. */
    record LeftIncomplete(String reason) implements FileEvent {}

    record Withdrawn(@Nullable FileCause cause, String reason) implements FileEvent {}
}
