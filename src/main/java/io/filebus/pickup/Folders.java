package io.filebus.pickup;

import io.filebus.folder.Folder;
import io.filebus.folder.NameLock;
import io.filebus.project.Sftp;
import java.io.IOException;
import java.util.Optional;

/** The folder connections, by name. An unknown name is an {@code InvalidException}. */
public interface Folders {
    Folder folder(String connection) throws IOException;

    /** The SFTP account that a folder is in, or empty for one on this machine. It contacts no server. */
    Optional<Sftp> account(String connection);

    NameLock nameLock();
}
