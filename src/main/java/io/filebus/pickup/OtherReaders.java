package io.filebus.pickup;

import io.filebus.folder.Stamp;
import io.filebus.ledger.AfterReadStep.Stage;
import io.filebus.ledger.FileRecords;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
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
    private final Map<LedgerFile, RecordChange> changes = new LinkedHashMap<>();

    OtherReaders(Pickup own, List<Pickup> others, List<LedgerFile> files, FileRecords ledger) {
        for (Pickup other : others) {
            other.locationsFrom(own).ifPresent(translate -> {
                Map<Long, String> shared = new HashMap<>();
                files.forEach(file -> shared.put(file.id(), translate.apply(Objects.requireNonNull(file.location()))));
                shared.values().removeIf(location -> !other.takes(location));
                Map<String, LedgerFile> records =
                        shared.isEmpty() ? Map.of() : ledger.presentAt(other.feed(), shared.values());
                shared.forEach((id, location) -> add(id, other, records.get(location)));
            });
        }
    }

    /** An input that has read the file together with its own one, wherever it lies. */
    void addUnited(LedgerFile file, Pickup other, LedgerFile theirs) {
        readers.getOrDefault(file.id(), new ArrayList<>())
                .removeIf(reader -> reader.pickup().feed().equals(theirs.feed()));
        add(file.id(), other, theirs);
    }

    private void add(long file, Pickup other, @Nullable LedgerFile theirs) {
        readers.computeIfAbsent(file, none -> new ArrayList<>()).add(new Reader(other, theirs));
    }

    /**
     * The first that has begun to move the file or, if it is still {@code there}, has not yet come to an outcome for it.
     * The reader that has begun waits for nobody, since only it knows where the file may be.
     */
    Optional<String> awaited(LedgerFile file, boolean there) {
        return readers.getOrDefault(file.id(), List.of()).stream()
                .filter(reader ->
                        !isMoving(file) && (isMoving(reader.record()) || (there && !isDone(reader.record(), file))))
                .map(reader -> reader.pickup().feed().project() + " ("
                        + reader.pickup().feed().operator() + ")")
                .findFirst();
    }

    static boolean isMoving(@Nullable LedgerFile file) {
        return file != null
                && file.action().stage() == Stage.PENDING
                && file.action().destination() != null;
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
            if (!isDone(reader.record(), file)) {
                continue;
            }
            String location = reader.pickup().folder().locate(target);
            changes.put(Objects.requireNonNull(reader.record()), (record, now) -> {
                record.moved(location, stamp);
                record.inScannedFolder(reader.pickup().covers(location));
                record.action().reach(Stage.DONE, now, "Archived by " + file.project() + ".");
            });
        }
    }

    Map<LedgerFile, RecordChange> changes() {
        return changes;
    }
}
