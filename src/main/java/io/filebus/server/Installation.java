package io.filebus.server;

import io.filebus.folder.Digests;
import io.filebus.home.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Names a store, the same on all of its nodes. The name is not stored but follows from when and where the store was
 * created, so that a restored backup or a copied database gets another.
 */
final class Installation {
    private static final int LENGTH = 12;

    private Installation() {}

    static String id(StoreAddress store, Home home) throws StartException {
        try (Connection connection = store.connect()) {
            String created = Sql.texts(connection, "select min(\"installed_on\") from \"" + StoreAddress.HISTORY + "\"")
                    .getFirst();
            String place = store.embedded()
                    ? place(home)
                    : Sql.texts(
                                    connection,
                                    "select oid || ' ' || current_schema from pg_database where datname = current_database()")
                            .getFirst();
            return Digests.of(created + " " + place).substring(0, LENGTH);
        } catch (SQLException | IOException e) {
            throw new StartException("Cannot open the store at " + store, e);
        }
    }

    /**
     * The node's key, and which file holds it. That file is written once, so it stays the same in a volume that each new
     * container mounts under another host name, while a copy is another file.
     */
    private static String place(Home home) throws IOException {
        String key = home.key("node");
        Path file = home.keys().resolve("node");
        boolean hasInode = file.getFileSystem().supportedFileAttributeViews().contains("unix");
        return key + " " + Files.getAttribute(file, "creationTime") + " "
                + (hasInode ? Files.getAttribute(file, "unix:ino") : "");
    }
}
