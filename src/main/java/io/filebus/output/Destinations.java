package io.filebus.output;

import io.filebus.bus.Block;
import io.filebus.database.LoadId;
import io.filebus.operator.Surroundings;
import io.filebus.project.OutputQueue;
import io.filebus.project.Parameters;
import java.io.IOException;

/** The databases, folders and brokers that outputs write to. */
public interface Destinations extends Surroundings {
    /**
     * Sends the messages of a block in one transaction. The broker drops a second sending of them.
     *
     * @param firstRow the number of the block's first row among those of the load, from 1
     */
    void send(OutputQueue output, Block block, LoadId load, long firstRow, Parameters parameters) throws IOException;
}
