package io.filebus.operator;

import io.filebus.bus.Block;
import io.filebus.database.Mapping;

/** Reports the values that an output cannot take, and gives the block as the output wants it. */
public interface OutputCheck {
    Block fit(Block block, Mapping.Misfits misfits);
}
