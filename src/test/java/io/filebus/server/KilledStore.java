package io.filebus.server;

import io.filebus.folder.Stamp;
import io.filebus.testing.Database;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.util.Collections;
import java.util.concurrent.TimeUnit;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** The store, files and target that 0.1.0 left when it was killed. */
final class KilledStore {
    private static final Path FIXTURE = Path.of("src/test/resources/first-release/killed");

    private KilledStore() {}

    /** Writes the store's backup into the folder, for the given file root and target. */
    static Path backup(Path folder, Path files, String targetUrl) throws IOException {
        Path archive = folder.resolve("backup.zip");
        try (var zip = new ZipFile(FIXTURE.resolve("backup.zip").toFile());
                var out = new ZipOutputStream(Files.newOutputStream(archive))) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                out.putNextEntry(new ZipEntry(entry.getName()));
                out.write(new String(zip.getInputStream(entry).readAllBytes(), StandardCharsets.UTF_8)
                        .replace("@FILES@", files.toString())
                        .replace("@TARGET@", targetUrl)
                        .getBytes(StandardCharsets.UTF_8));
            }
        }
        return archive;
    }

    static void fillTarget(Database target) throws IOException {
        target.execute(Files.readString(FIXTURE.resolve("target.sql")));
    }

    /** Makes the files look untouched to the restored store. It is told those of their times that cannot be set. */
    static void layOutFiles(Path files, Database store) throws IOException, SQLException {
        try (var zip = new ZipFile(FIXTURE.resolve("files.zip").toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                Path file = files.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(zip.getInputStream(entry), file);
            }
        }
        try (var connection = store.connect();
                var query = connection.prepareStatement(
                        "select project || '/' || location, modified_nanos from ledger_file where location is not null");
                var update = connection.prepareStatement(
                        "update ledger_file set changed_nanos = ?, created_nanos = ? where project || '/' || location = ?");
                var record = query.executeQuery()) {
            while (record.next()) {
                Path file = files.resolve(record.getString(1));
                if (Files.exists(file)) {
                    Files.setLastModifiedTime(file, FileTime.from(record.getLong(2), TimeUnit.NANOSECONDS));
                    Stamp stamp = Stamp.of(file).orElseThrow();
                    update.setLong(1, stamp.changedNanos());
                    update.setLong(2, stamp.createdNanos());
                    update.setString(3, record.getString(1));
                    update.executeUpdate();
                }
            }
        }
    }
}
