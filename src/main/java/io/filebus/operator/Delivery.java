package io.filebus.operator;

import io.filebus.bus.Block;
import io.filebus.project.Operator;

/** Rows for one output. Those for a table are already in the table's own columns and types. */
public record Delivery(Operator output, Block block) {}
