package io.filebus.output;

import io.filebus.bus.Block;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Optional;

/**
 * One load's way into one output, inside the open transaction. A load that it cannot take without a wrong result is a
 * {@link HeldException}.
 */
public interface OutputWriter {
    /** Whether an amendment must give it all the rows of the file, also where rows were only added. */
    default boolean needsAllRows() throws SQLException {
        return false;
    }

    /** Whether it deals with the rows that the earlier load gave to this output, so that they are not taken back first. */
    default boolean overwrites(Output earlier) throws SQLException {
        return false;
    }

    /** Before the first block. */
    default void begin(Extent extent) throws SQLException {}

    /** Returns the rows to give it if the load must be {@link Placement#repeated repeated}. */
    default Block write(Block block) throws IOException, SQLException {
        return block;
    }

    /** After the last block. Returns a sentence if the destination kept fewer rows than it was given. */
    default Optional<String> finish() throws SQLException {
        return Optional.empty();
    }
}
