package io.filebus.operator;

import io.filebus.bus.BusColumn;
import io.filebus.bus.Portions;
import java.util.List;

/** The rows of an input that is no file. */
public interface InputRows extends Portions {
    /** The columns of every block. */
    List<BusColumn> columns();
}
