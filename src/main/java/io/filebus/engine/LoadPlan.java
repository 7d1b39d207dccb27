package io.filebus.engine;

import io.filebus.layout.Layout;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.operator.Flow;
import io.filebus.output.Placement;
import io.filebus.project.Parameters;
import org.jspecify.annotations.Nullable;

/**
 * An open load, with all that follows from what the store has about it.
 *
 * @param file null if the input is no file
 * @param parameters those that it was begun with
 * @param content for an amendment that reads the file, the file as it stands
 * @param knownLayout the layout that the project has learned
 */
record LoadPlan(
        Load load,
        Flow flow,
        @Nullable LedgerFile file,
        Parameters parameters,
        RowSource source,
        long rejectsAllowed,
        Placement placement,
        LoadedFile.@Nullable Content content,
        @Nullable Layout knownLayout) {

    /** The same for the loads of all inputs that read one file. */
    long unit() {
        return file == null ? load.id() : file.unit().getFirst();
    }
}
