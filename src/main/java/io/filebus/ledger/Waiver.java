package io.filebus.ledger;

import io.filebus.bus.Word;

/** A usual rule that does not hold for a file's next load. */
public enum Waiver implements Word {
    /** A person has asked for the load, so it need not wait for one. */
    ASKED,
    /** It is read on every run, so it may repeat an earlier file. */
    REPEAT,
    /** Load it though it repeats an earlier file, or makes a table much smaller. */
    ANYWAY,
    /** Load it beside the file that it should supersede, whose rows cannot be taken back. */
    BESIDE,
    /** A person has checked that no output got it after the backup that the store was restored from. */
    CHECKED,
    /** Load its new rows, though a message or an output file keeps a row that has changed since. */
    PUBLISHED,
    /** Load the good rows, however many are bad. */
    GOOD_ROWS
}
