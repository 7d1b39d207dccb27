package io.filebus.connection.sftp;

import io.filebus.fault.Backoff;
import io.filebus.folder.Folder;
import io.filebus.folder.Roots;
import io.filebus.project.Sftp;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.IOUtils;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.sftp.client.fs.SftpFileSystem;
import org.jspecify.annotations.Nullable;

/** Keeps one session for each SFTP account, and opens another when that is lost. */
@ApplicationScoped
public class SftpSessions {
    private static final Duration IDLE = Duration.ofHours(1);

    /** Servers lock an account that tries a wrong password too often. */
    private static final Duration AFTER_REFUSAL = Duration.ofMinutes(15);

    private final Map<Sftp, Slot> slots = new ConcurrentHashMap<>();
    private @Nullable SshClient client;

    /** The folder, and nothing outside it. While a server is failing, this fails at once between the tries. */
    public Folder folder(Sftp account, String path) throws IOException {
        Path base = slot(account).open().getDefaultDir().resolve(path).normalize();
        return new Folder(base, new Roots(List.of(base), List.of()));
    }

    /** Logs in now, even if that has just failed, and returns the fingerprint of the server's key. */
    public String hostKey(Sftp account) throws IOException {
        return slot(account).tryNow();
    }

    private Slot slot(Sftp account) {
        return slots.computeIfAbsent(account, Slot::new);
    }

    public void closeIdle() {
        slots.values().removeIf(Slot::closeIfIdle);
    }

    private synchronized SshClient client() {
        if (client == null) {
            client = Handshake.client();
        }
        return client;
    }

    @PreDestroy
    synchronized void close() {
        IOUtils.closeQuietly(client);
    }

    private final class Slot {
        private final Sftp account;
        private volatile @Nullable SftpFileSystem files;
        private volatile Instant asked = Instant.now();
        private Instant retryAt = Instant.EPOCH;
        private String keyMet = "";
        private String failure = "";
        private int failures;

        Slot(Sftp account) {
            this.account = account;
        }

        synchronized SftpFileSystem open() throws IOException {
            asked = Instant.now();
            SftpFileSystem current = files;
            if (current != null
                    && current.isOpen()
                    && current.getClientSession().isOpen()) {
                return current;
            }
            if (asked.isBefore(retryAt)) {
                throw new IOException(failure);
            }
            var handshake = new Handshake(account);
            try {
                current = handshake.open(client());
            } catch (IOException e) {
                failure = String.valueOf(e.getMessage());
                retryAt = Instant.now().plus(handshake.refused() ? AFTER_REFUSAL : Backoff.after(failures++));
                throw e;
            }
            failures = 0;
            keyMet = String.valueOf(handshake.keyMet());
            files = current;
            return current;
        }

        synchronized String tryNow() throws IOException {
            retryAt = Instant.EPOCH;
            open();
            return keyMet;
        }

        boolean closeIfIdle() {
            SftpFileSystem current = files;
            Instant limit = Instant.now().minus(IDLE);
            boolean idle = asked.isBefore(limit)
                    && (current == null
                            || ((Remote) current.provider()).lastUsed().isBefore(limit));
            if (idle) {
                IOUtils.closeQuietly(current);
            }
            return idle;
        }
    }
}
