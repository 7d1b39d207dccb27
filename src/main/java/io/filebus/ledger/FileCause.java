package io.filebus.ledger;

import io.filebus.bus.Word;

/** Why a file is held, skipped or withdrawn. It decides what a person can do with the file. */
public enum FileCause implements Word {
    /** It has the bytes of a loaded file. */
    REPEATS,
    /** It is a loaded file with more at its end. */
    GREW,
    /** It changed in another way after it was read. */
    CHANGED,
    /** It would overwrite rows of a newer file. */
    OLDER,
    SHRINKS,
    /** An output could not be brought to the right state. */
    BLOCKED,
    /** A row that has changed is in a message or an output file. All other outputs can be brought to the right state. */
    PUBLISHED,
    /** It may have been loaded after the backup that the store was restored from. */
    RESTORED,
    CANCELLED,
    /** Its run was abandoned, and a database may have its rows. */
    ABANDONED,
    CRASHES,
    DISMISSED,
    /** A later file of its name has loaded. */
    REPLACED,
    BEFORE_BOOKMARK,
    GONE,
    /** It was withdrawn, but an output that appends still has its rows. */
    ROWS_REMAIN
}
