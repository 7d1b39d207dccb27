package io.filebus.cli;

import io.filebus.home.Home;
import io.filebus.home.Passwords;
import io.filebus.server.Manifest;
import io.filebus.server.Restore;
import io.filebus.server.StartException;
import io.filebus.server.StoreAddress;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Fills an empty store, in the home or in PostgreSQL, from a backup.")
final class RestoreCommand extends StoreCommand {
    @Parameters(paramLabel = "FILE", description = "The archive that backup wrote.")
    private Path file;

    @Option(
            names = "--without-key",
            description = "Goes on though the key is lost. Each secret must then be entered again.")
    private boolean withoutKey;

    @Override
    String run(Home home, StoreAddress store) throws StartException, SQLException, IOException {
        Manifest manifest = Restore.manifest(file);
        String hash = manifest.keyHash();
        boolean locked = hash != null
                && secretKey(home)
                        .filter(key -> hash.isEmpty() || Passwords.matches(key, hash))
                        .isEmpty();
        if (locked && !withoutKey) {
            throw new StartException(
                    "The backup's secrets are encrypted with a key that is not here. Set FILEBUS_SECRET_KEY as"
                            + " it was, or copy keys/secret from the old home to " + keyFile(home)
                            + ". If the key is lost, add --without-key.");
        }
        Restore.restore(file, store);
        return "Restored " + manifest.totalRows() + " records, as of " + manifest.madeAt() + ", to " + store + "."
                + (locked ? " Enter the password of each connection again." : "");
    }

    @Override
    String whileServing() {
        return "Restore into a new home, with --home.";
    }
}
