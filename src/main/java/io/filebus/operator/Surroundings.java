package io.filebus.operator;

import io.filebus.database.Databases;
import io.filebus.folder.NameLock;
import io.filebus.project.Connection;
import java.io.IOException;
import java.nio.file.Path;

/** What operators need from the server they run in. An unknown name is an {@code InvalidException}. */
public interface Surroundings extends Databases {
    /** A path in a {@link Connection.Folder folder connection}, refused if it leads outside the file roots. */
    Path path(String connection, String relative) throws IOException;

    NameLock nameLock();
}
