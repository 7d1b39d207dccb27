package io.filebus.engine;

import io.filebus.bus.Portion;
import io.filebus.bus.Portions;
import io.filebus.bus.RefusedException;
import io.filebus.folder.Stamp;
import io.filebus.output.HeldException;
import io.filebus.project.Parameters;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Tells whether a file is a loaded one that was saved again with more rows, though its bytes start differently. */
final class SavedAgain {
    private final LoadedFile earlier;
    private final Parameters parameters;
    private final Runnable check;

    /** {@code check} runs for each block, and may throw to end the work. */
    SavedAgain(LoadedFile earlier, Runnable check) {
        this.check = check;
        this.earlier = earlier;
        this.parameters = earlier.parameters().at(earlier.time());
    }

    /** All rows are compared if the loaded file is still there, and otherwise the sample that the ledger has of it. */
    boolean as(Path path, Stamp stamp) throws IOException {
        String kept = earlier.head().rowDigest();
        if (kept == null) {
            return false;
        }
        RowDigest.Value expected = RowDigest.Value.parse(kept);
        FileSource longer = FileSource.unchecked(path, stamp, earlier.settings(parameters));
        try {
            if (read(longer, true, 1).value().first() != expected.first()) {
                return false;
            }
            boolean gone = earlier.unreadable().isPresent();
            if (!gone) {
                try (LoadedFile.Content content = earlier.open(parameters.time(), Set.of())) {
                    expected =
                            read(content.with(Map.of()), false, Long.MAX_VALUE).value();
                }
            }
            RowDigest found = read(longer, gone, expected.records());
            return found.hasMore() && found.value().equals(expected);
        } catch (RefusedException | HeldException e) {
            // It cannot be read as the loaded one was, so it is another file.
            return false;
        }
    }

    private RowDigest read(FileSource source, boolean sample, long limit) throws IOException {
        RowSource.Opened opened = source.open(earlier.flow(), parameters);
        try (Portions portions = opened.portions()) {
            RowDigest digest = RowDigest.of(Objects.requireNonNull(opened.reading()), sample, limit);
            for (Portion portion = portions.next();
                    portion != null;
                    portion = digest.hasMore() ? null : portions.next()) {
                check.run();
                digest.add(portion);
            }
            return digest;
        }
    }
}
