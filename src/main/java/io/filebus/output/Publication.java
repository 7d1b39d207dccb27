package io.filebus.output;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.database.LoadId;
import io.filebus.operator.Journal;
import java.util.List;
import java.util.Map;

/**
 * The rows that a committed load has stored for one output.
 *
 * @param variables what names may use besides parameters
 */
public record Publication(
        LoadId load, List<BusColumn> columns, Iterable<Block> blocks, Map<String, Object> variables, Journal journal) {}
