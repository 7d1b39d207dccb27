package io.filebus.run.pickup;

import io.filebus.folder.Stamp;
import io.filebus.ledger.LedgerFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A claimed file as it is now. Its digest is null if that is to be worked out while it loads. */
record Found(
        LedgerFile file, Path path, Stamp stamp, @Nullable String sha256) {}
