package io.filebus.output;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a load goes among the standing files of its feed.
 *
 * @param earlier the file whose rows it amends or supersedes
 * @param mayBeOlder whether a person has agreed to load it though newer files keep their rows
 * @param anyway whether a person has agreed to load it whatever it does, such as make a table much smaller
 * @param repeated whether it has committed in its first database, and is written again to one that lost its rows
 */
@RecordBuilder
public record Placement(
        Purpose purpose,
        @Nullable StandingFile earlier,
        NewerFiles newer,
        boolean mayBeOlder,
        boolean anyway,
        boolean repeated)
        implements PlacementBuilder.With {

    /** What the load is for. */
    public enum Purpose {
        NEW,
        SUPERSEDE,
        /** The file has more at its end. */
        GROWTH,
        /** Rejects of the file have been corrected. */
        REPLAY,
        /** The same where the file is gone, so that the corrected rejects are all that is read. */
        REPLAY_STORED;

        public boolean amends() {
            return this != NEW && this != SUPERSEDE;
        }
    }

    /** For rows that come from no file, and so have no order. */
    public static Placement last() {
        return new Placement(Purpose.NEW, null, new NewerFiles(List.of(), Set::of), true, true, false);
    }
}
