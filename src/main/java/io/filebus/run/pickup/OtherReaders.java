package io.filebus.run.pickup;

import io.filebus.folder.Folder;
import io.filebus.folder.Stamp;
import io.filebus.ledger.FileAction.Stage;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.store.Ledger;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The other operators that take some of the same files: an action waits for them, and tells them where the file went. */
final class OtherReaders {
    private record Reader(Pickup pickup, @Nullable LedgerFile record) {}

    private final Map<Long, List<Reader>> readers = new HashMap<>();
    private final Map<LedgerFile, Change> changes = new LinkedHashMap<>();

    OtherReaders(Pickup own, List<Pickup> others, List<LedgerFile> files, Ledger ledger) {
        for (Pickup other : others) {
            Optional<Path> ownBase = real(own.folder().base());
            Optional<Path> otherBase = real(other.folder().base());
            if (ownBase.isEmpty()
                    || otherBase.isEmpty()
                    || !ownBase.get().getFileSystem().equals(otherBase.get().getFileSystem())) {
                continue;
            }
            var folder = new Folder(otherBase.get(), other.folder().roots());
            Map<Long, String> shared = new HashMap<>();
            for (LedgerFile file : files) {
                String location = folder.locate(ownBase.get().resolve(Objects.requireNonNull(file.location())));
                if (other.takes(location)) {
                    shared.put(file.id(), location);
                }
            }
            Map<String, LedgerFile> records = ledger.presentAt(other.feed(), shared.values());
            shared.forEach((id, location) -> readers.computeIfAbsent(id, none -> new ArrayList<>())
                    .add(new Reader(other, records.get(location))));
        }
    }

    private static Optional<Path> real(Path folder) {
        try {
            return Optional.of(folder.toRealPath());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** The first that has not yet come to an outcome for this file. */
    Optional<String> awaited(LedgerFile file) {
        return readers.getOrDefault(file.id(), List.of()).stream()
                .filter(reader -> !isDone(reader.record(), file))
                .map(reader -> reader.pickup().feed().project() + " ("
                        + reader.pickup().feed().operator() + ")")
                .findFirst();
    }

    private static boolean isDone(@Nullable LedgerFile theirs, LedgerFile ours) {
        return theirs != null
                && theirs.state().settled()
                && theirs.state() != State.HELD
                && !theirs.ignored()
                && theirs.stamp().resembles(ours.stamp())
                && (theirs.sha256() == null || theirs.sha256().equals(ours.sha256()));
    }

    void moved(LedgerFile file, Path target, Stamp stamp) {
        for (Reader reader : readers.getOrDefault(file.id(), List.of())) {
            String location = reader.pickup().folder().locate(target);
            changes.put(Objects.requireNonNull(reader.record()), (record, now) -> {
                record.moved(location, stamp);
                record.sweepable(reader.pickup().covers(location));
                record.action().reach(Stage.DONE, now, "Put away by " + file.project() + ".");
            });
        }
    }

    Map<LedgerFile, Change> changes() {
        return changes;
    }
}
