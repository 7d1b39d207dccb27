package io.filebus.engine;

import io.filebus.bus.RefusedException;
import io.filebus.engine.Admission.Candidate;
import io.filebus.operator.Flow;
import io.filebus.output.HeldException;
import io.filebus.project.InvalidException;
import io.filebus.project.Parameters;
import io.filebus.read.ReadSettings;
import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells whether a file has the rows of a loaded one, though its bytes start differently. */
final class SavedAgain {
    /** How a file's rows relate to the loaded ones. */
    enum Match {
        SAME,
        /** It starts with them, and has more. */
        LONGER,
        /** It has them, but its new rows cannot be added to the loaded file. */
        OVERLAPS,
        OTHER;

        boolean startsAlike() {
            return this == SAME || this == LONGER;
        }
    }

    /** How far each loaded record is looked for. It bounds what the comparison costs for another file. */
    private static final int MOST_NEW_BETWEEN = 10_000;

    /** With fewer, the records before the last may be equal by chance. */
    private static final int LEAST_BEFORE_TOTAL = 3;

    private final LoadedFile earlier;
    private final Candidate file;
    private final Parameters parameters;
    private final Runnable check;

    /** {@code check} runs for each block, and may throw to end the work. */
    SavedAgain(LoadedFile earlier, Candidate file, Runnable check) {
        this.check = check;
        this.earlier = earlier;
        this.file = file;
        this.parameters = earlier.parameters().at(earlier.time());
    }

    /** A file that cannot be read as the loaded one was may still have its rows under the project's present layout. */
    Match match() throws IOException {
        if (!earlier.head().isLoadedWithRecords()) {
            return matchWithEmpty();
        }
        ReadSettings asLoaded = earlier.settings(parameters);
        String kept = earlier.head().rowDigest();
        Match match = compare(earlier.flow(), asLoaded, parameters, kept == null ? null : RowDigest.Value.parse(kept));
        if (match != Match.OTHER) {
            return match;
        }
        Parameters own = file.pickup().parameters();
        ReadSettings present = earlier.settingsUnder(Flows.input(file.flow()), own);
        return present.layout().equals(asLoaded.layout()) || compare(file.flow(), present, own, null) == Match.OTHER
                ? Match.OTHER
                : Match.OVERLAPS;
    }

    private Match matchWithEmpty() throws IOException {
        Parameters own = file.pickup().parameters();
        try (var now = read(file.flow(), earlier.settingsUnder(Flows.input(file.flow()), own), own)) {
            return now.hasNext() ? Match.LONGER : Match.SAME;
        } catch (RefusedException | HeldException e) {
            return Match.OTHER;
        }
    }

    private RecordDigests read(Flow flow, ReadSettings settings, Parameters values) throws IOException {
        return new RecordDigests(
                FileSource.unchecked(file.path(), file.stamp(), lenient(settings)), flow, values, check);
    }

    /** A value in doubt is for the load to refuse. */
    private static ReadSettings lenient(ReadSettings settings) {
        return settings.withUncheckedLines(Long.MAX_VALUE);
    }

    private boolean isEarlierGone() throws IOException {
        try {
            return earlier.unreadable().isPresent();
        } catch (InvalidException e) {
            // Retention has removed the parameters that say where it is.
            return true;
        }
    }

    /** All rows are compared if the loaded file is still there, and otherwise the sample that the ledger has of it. */
    private Match compare(Flow flow, ReadSettings settings, Parameters values, RowDigest.@Nullable Value sample)
            throws IOException {
        try (var now = read(flow, settings, values)) {
            if (isEarlierGone()) {
                return sample == null || !now.startWith(sample)
                        ? Match.OTHER
                        : now.hasNext() ? Match.LONGER : Match.SAME;
            }
            if (sample != null && !now.skipTo(sample.first(), MOST_NEW_BETWEEN)) {
                return Match.OTHER;
            }
            try (LoadedFile.Content content = earlier.open(parameters.time(), Set.of());
                    var old = new RecordDigests(content.under(lenient(settings)), flow, values, check)) {
                return compare(old, now);
            }
        } catch (RefusedException | HeldException e) {
            // The two cannot be read alike.
            return Match.OTHER;
        }
    }

    private static Match compare(RecordDigests old, RecordDigests now) throws IOException {
        while (old.hasNext()) {
            if (!now.skipTo(old.next(), MOST_NEW_BETWEEN)) {
                // The last record may be a total that was loaded as a row.
                return !old.hasNext() && old.count() > LEAST_BEFORE_TOTAL && now.count() > old.count()
                        ? Match.OVERLAPS
                        : Match.OTHER;
            }
            now.next();
        }
        if (old.count() == 0) {
            return Match.OTHER;
        }
        return now.count() > old.count() ? Match.OVERLAPS : now.hasNext() ? Match.LONGER : Match.SAME;
    }
}
