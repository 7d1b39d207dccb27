package io.filebus.run.load;

import io.filebus.bus.BusColumn;
import io.filebus.bus.Portions;
import io.filebus.operator.Flow;
import io.filebus.project.Parameters;
import io.filebus.read.Reading;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where the rows of one load come from. It may be opened more than once. */
public interface Input {
    /**
     * An input that is being read.
     *
     * @param header the file's own header, for a transformer
     * @param reading null unless the input is a file
     */
    record Opened(
            List<BusColumn> columns,
            List<String> header,
            Portions portions,
            @Nullable Reading reading) {
        static Opened of(List<BusColumn> columns, Portions portions) {
            return new Opened(columns, List.of(), portions, null);
        }
    }

    Opened open(Flow flow, Parameters parameters) throws IOException, SQLException;

    /** How many threads should read it. */
    default int ways() {
        return 1;
    }

    /** The control totals that its rows must meet. */
    default Totals totals(List<BusColumn> columns) {
        return Totals.NONE;
    }

    /** Whether it is still what the load was bound to. */
    default boolean unchanged() throws IOException {
        return true;
    }

    /** Rows that start on this line or before were loaded earlier. */
    default long afterLine() {
        return 0;
    }
}
