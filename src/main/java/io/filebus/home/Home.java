package io.filebus.home;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;

/** The folder in which a node keeps everything. */
public record Home(Path path) {
    private static final SecureRandom RANDOM = new SecureRandom();

    public Home {
        path = path.toAbsolutePath().normalize();
    }

    /** The default file root. */
    public Path files() {
        return path.resolve("files");
    }

    public Path store() {
        return path.resolve("store");
    }

    public Path broker() {
        return path.resolve("broker");
    }

    /** Jars of JDBC drivers other than PostgreSQL's and H2's. */
    public Path drivers() {
        return path.resolve("drivers");
    }

    public Path logs() {
        return path.resolve("logs");
    }

    public Path keys() {
        return path.resolve("keys");
    }

    /** Emptied at every start. */
    public Path work() {
        return path.resolve("work");
    }

    public Path scratch() {
        return work().resolve("scratch");
    }

    /** What no connection may reach, whatever the file roots are. */
    public List<Path> privateFolders() {
        return List.of(store(), broker(), drivers(), logs(), keys(), work());
    }

    /** Creates what is missing. Only the owner can enter the private folders. */
    public void create() throws IOException {
        Files.createDirectories(files());
        for (Path folder : privateFolders()) {
            var view = Files.getFileAttributeView(Files.createDirectories(folder), PosixFileAttributeView.class);
            if (view != null) {
                view.setPermissions(PosixFilePermissions.fromString("rwx------"));
            }
        }
    }

    /** A random word that is made on first use and then stays the same. Call it while holding the home. */
    public String key(String name) throws IOException {
        Path file = keys().resolve(name);
        if (Files.notExists(file)) {
            Path draft = Files.writeString(keys().resolve(name + ".new"), randomWord(32));
            try (var channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                channel.force(true);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return Files.readString(file).strip();
    }

    /** So many random bytes, as text that is safe in a URL. */
    public static String randomWord(int bytes) {
        byte[] random = new byte[bytes];
        RANDOM.nextBytes(random);
        return Base64.getUrlEncoder().withoutPadding().encodeToString(random);
    }
}
