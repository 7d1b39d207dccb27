package io.filebus.output;

import io.filebus.bus.Block;
import io.filebus.database.LoadId;
import io.filebus.operator.Surroundings;
import io.filebus.project.OutputQueue;
import io.filebus.project.Parameters;

/** The databases, folders and brokers that outputs write to. */
public interface Destinations extends Surroundings {
    /** Sends a load's messages in one transaction. The broker drops a second sending of the same load. */
    void send(OutputQueue output, Iterable<Block> blocks, LoadId load, Parameters parameters);
}
