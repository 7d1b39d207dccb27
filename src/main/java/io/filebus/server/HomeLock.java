package io.filebus.server;

import io.filebus.home.Home;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Keeps every other process out of a home. The operating system lets go of it when this one dies. */
public final class HomeLock implements AutoCloseable {
    private final FileChannel channel;

    private HomeLock(FileChannel channel) {
        this.channel = channel;
    }

    /** Takes the home, and creates it if need be. The advice is for whoever finds it in use. */
    public static HomeLock take(Home home, String advice) throws StartException {
        try {
            Files.createDirectories(home.path());
            var channel =
                    FileChannel.open(home.path().resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                channel.close();
                throw new StartException(
                        "The home " + home.path() + " is already in use by another Filebus. " + advice);
            }
            home.create();
            return new HomeLock(channel);
        } catch (IOException e) {
            throw new StartException("Cannot use the home " + home.path(), e);
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
