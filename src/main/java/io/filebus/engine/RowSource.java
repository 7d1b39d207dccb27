package io.filebus.engine;

import io.filebus.bus.BusColumn;
import io.filebus.bus.Portions;
import io.filebus.operator.Flow;
import io.filebus.project.Parameters;
import io.filebus.read.Reading;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where the rows of one load come from. It may be opened more than once. */
interface RowSource {
    /**
     * A source that is being read.
     *
     * @param reading null unless it is a file
     */
    record Opened(
            List<BusColumn> columns,
            Portions portions,
            @Nullable Reading reading,
            List<String> header) {
        static Opened of(List<BusColumn> columns, Portions portions) {
            return new Opened(columns, portions, null, List.of());
        }
    }

    Opened open(Flow flow, Parameters parameters) throws IOException, SQLException;

    /** How many threads should read it. */
    default int ways() {
        return 1;
    }

    /** The control totals that its rows must meet. */
    default ControlTotals totals(List<BusColumn> columns) {
        return ControlTotals.NONE;
    }

    /** The same without its corrections, if it has any. */
    default Optional<FileSource> asSent() {
        return Optional.empty();
    }

    /** Whether it is still what the load was bound to. */
    default boolean unchanged() throws IOException {
        return true;
    }
}
