package io.filebus.testing;

import java.io.IOException;
import java.nio.channels.Channel;
import java.nio.file.Path;
import java.security.KeyPair;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.session.ServerSession;
import org.apache.sshd.sftp.server.FileHandle;
import org.apache.sshd.sftp.server.Handle;
import org.apache.sshd.sftp.server.SftpEventListener;
import org.apache.sshd.sftp.server.SftpFileSystemAccessor;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;
import org.apache.sshd.sftp.server.SftpSubsystemProxy;

/** An SFTP server on loopback, whose root is a local folder. It takes {@link #PASSWORD} or {@link #userKey}. */
public final class SftpServer implements AutoCloseable {
    public static final String PASSWORD = "sftp-s3cret";

    public final KeyPair userKey = key();

    /** Passwords that were offered, right or wrong. */
    public final AtomicInteger passwords = new AtomicInteger();

    public final AtomicInteger requests = new AtomicInteger();

    /** The names of the files that were opened, as often as they were. */
    public final List<String> opened = new CopyOnWriteArrayList<>();

    /** The names of the files that were forced to disk. */
    public final List<String> forced = new CopyOnWriteArrayList<>();

    /** The session is cut off at the read that brings this to zero. */
    public final AtomicInteger readsLeft = new AtomicInteger(-1);

    private final KeyPair hostKey = key();
    private final SshServer server = SshServer.setUpDefaultServer();

    public SftpServer(Path root) {
        var sftp = new SftpSubsystemFactory();
        sftp.addSftpEventListener(new SftpEventListener() {
            @Override
            public void received(ServerSession session, int type, int id) {
                requests.incrementAndGet();
            }

            @Override
            public void open(ServerSession session, String name, Handle handle) {
                opened.add(String.valueOf(handle.getFile().getFileName()));
            }

            @Override
            public void reading(
                    ServerSession session,
                    String name,
                    FileHandle file,
                    long offset,
                    byte[] data,
                    int from,
                    int length) {
                if (readsLeft.decrementAndGet() == 0) {
                    session.close(true);
                }
            }
        });
        sftp.setFileSystemAccessor(new SftpFileSystemAccessor() {
            @Override
            public void syncFileData(
                    SftpSubsystemProxy subsystem, FileHandle handle, Path file, String name, Channel channel) {
                forced.add(String.valueOf(file.getFileName()));
            }
        });
        server.setHost("127.0.0.1");
        server.setKeyPairProvider(KeyPairProvider.wrap(hostKey));
        server.setPasswordAuthenticator(
                (user, password, session) -> passwords.incrementAndGet() > 0 && password.equals(PASSWORD));
        server.setPublickeyAuthenticator((user, key, session) -> KeyUtils.compareKeys(key, userKey.getPublic()));
        server.setFileSystemFactory(new VirtualFileSystemFactory(root));
        server.setSubsystemFactories(List.of(sftp));
        Server.unchecked(() -> {
            server.start();
            return server;
        });
    }

    private static KeyPair key() {
        return Server.unchecked(() -> KeyUtils.generateKeyPair(KeyPairProvider.SSH_ED25519, 256));
    }

    public int port() {
        return server.getPort();
    }

    public String fingerprint() {
        return KeyUtils.getFingerPrint(hostKey.getPublic());
    }

    /** A connection's document, in the spelling of {@link Rest}, with further keys of its account. */
    public String connection(String path, String more) {
        return "{'type':'folder','path':'" + path + "','sftp':{'host':'127.0.0.1','port':" + server.getPort()
                + ",'user':'feeds'," + more + "}}";
    }

    /** One that works. */
    public String connection(String path) {
        return connection(path, "'password':'" + PASSWORD + "','hostKey':'" + fingerprint() + "'");
    }

    @Override
    public void close() throws IOException {
        server.stop(true);
    }
}
