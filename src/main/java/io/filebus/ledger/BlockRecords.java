package io.filebus.ledger;

import io.filebus.bus.Block;
import java.util.List;

/** The stored bus, and the blocks that wait to be published. */
public interface BlockRecords {
    Block read(long id);

    /** The ids of a load's blocks for an output, in order. */
    List<Long> staged(long load, String operator);

    void deleteAll(long load);

    void delete(long load, String operator);

    /** Deletes those that are not of the stored bus. */
    void deletePublished(long load);
}
