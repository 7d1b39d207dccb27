package io.filebus.cli;

import io.filebus.home.Home;
import io.filebus.server.Backup;
import io.filebus.server.Manifest;
import io.filebus.server.StartException;
import io.filebus.server.StoreAddress;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Writes the store to one archive, without the key to its secrets.")
final class BackupCommand extends StoreCommand {
    @Parameters(paramLabel = "FILE", description = "The archive to write, which must not exist yet.")
    private Path file;

    @Override
    String run(Home home, StoreAddress store) throws StartException, SQLException, IOException {
        if (Files.exists(file)) {
            throw new StartException(file + " already exists. Choose another name.");
        }
        // Only its owner can read a temporary file.
        Path draft = Files.createTempFile(file.toAbsolutePath().getParent(), ".filebus-backup", ".part");
        try (var channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
            Manifest manifest = Backup.write(store, secretKey(home), Channels.newOutputStream(channel));
            channel.force(true);
            Files.move(draft, file);
            String key = environment.get("SECRET_KEY").isPresent()
                    ? "FILEBUS_SECRET_KEY"
                    : keyFile(home).toString();
            return "Wrote " + manifest.totalRows() + " records of " + store + " to " + file + "."
                    + (manifest.keyHash() == null
                            ? ""
                            : " Its secrets are encrypted: keep " + key + " too, in another place.");
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    @Override
    String whileServing() {
        return "Stop it first, or get the same archive from its /api/backup.";
    }
}
