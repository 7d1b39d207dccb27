package io.filebus.engine.model;

import io.filebus.ledger.FileCause;
import io.filebus.ledger.LedgerFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** No file is lost: each input's ledger knows it, and its bytes are somewhere unless the project deletes them. */
record FolderChecks(World world, Sender sender) {
    void check() throws IOException {
        Set<Sender.Drop> onDisk = new HashSet<>();
        try (Stream<Path> files = Files.find(world.inbox, 3, (path, attributes) -> attributes.isRegularFile())) {
            for (Path path :
                    files.filter(file -> !file.toString().endsWith(".txt")).toList()) {
                onDisk.addAll(sender.at(path));
            }
        }
        boolean deletes = world.versions.designs().stream()
                .anyMatch(design -> design.settings().afterRead().equals("delete"));
        for (Sender.Drop drop :
                sender.drops().stream().filter(each -> !each.destroyed).toList()) {
            List<LedgerFile> records = world.disk.all(LedgerFile.class).stream()
                    .filter(file -> file.name().equals(drop.name)
                            && file.stamp().modified().equals(drop.modified))
                    .filter(file -> file.stamp().size() == sender.length(drop.sha256))
                    .toList();
            long inputs = records.stream().map(LedgerFile::operator).distinct().count();
            if (drop.inSight && inputs < world.versions.design(1).inputs().size()) {
                throw new AssertionError("The ledger does not know " + drop);
            }
            // An archived file that is written over with the same bytes has nothing new to lose.
            List<LedgerFile> sameBytes = drop.inSight
                    ? records
                    : world.disk.all(LedgerFile.class).stream()
                            .filter(file -> records.contains(file)
                                    || (file.name().equals(drop.name) && drop.sha256.equals(file.sha256())))
                            .toList();
            if (!onDisk.contains(drop) && !(deletes && sameBytes.stream().anyMatch(FolderChecks::mayBeDeleted))) {
                throw new AssertionError("The bytes are gone of " + drop);
            }
        }
    }

    /** It was loaded at some time, or it only repeats or precedes a file that was. */
    private static boolean mayBeDeleted(LedgerFile file) {
        return file.loadId() != null || file.cause() == FileCause.REPEATS || file.cause() == FileCause.REPLACED;
    }
}
