package io.filebus.ledger;

import java.util.List;

/** The bad rows. Lists are in the order of their ids. */
public interface RejectRecords {
    /** Those that still exist. */
    List<RejectedRow> get(List<Long> ids);

    /** The next rejects of a load with ids above the given one. Empty after the last. */
    List<RejectedRow> ofLoad(long load, long afterId);

    /** How many of the load's rejects are neither replayed nor given up. */
    long countOpen(long load);

    /** Marks those that are not replayed. */
    void giveUp(long load);

    void deleteAll(long load);
}
