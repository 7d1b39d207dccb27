package io.filebus.connection.sftp;

import io.filebus.project.Sftp;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.collections4.IterableUtils;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.io.output.ProxyOutputStream;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.sftp.client.SftpClient;
import org.apache.sshd.sftp.client.SftpClient.Attribute;
import org.apache.sshd.sftp.client.SftpClient.Attributes;
import org.apache.sshd.sftp.client.SftpClientFactory;
import org.apache.sshd.sftp.client.SftpVersionSelector;
import org.apache.sshd.sftp.client.extensions.openssh.OpenSSHFsyncExtension;
import org.apache.sshd.sftp.client.fs.SftpFileSystem;
import org.apache.sshd.sftp.client.fs.SftpFileSystemProvider;
import org.apache.sshd.sftp.client.fs.SftpPath;
import org.apache.sshd.sftp.common.SftpConstants;
import org.apache.sshd.sftp.common.SftpException;

/**
 * MINA's file system for one session, made to fail as a local one does: with the exceptions of {@code java.nio.file}, and
 * never unchecked. It does not reconnect, so work that began on a session that was lost cannot end as if nothing had
 * happened.
 */
final class Remote extends SftpFileSystemProvider {
    private final Sftp account;
    private final Copies copies = new Copies();
    private volatile Instant lastUsed = Instant.now();

    Remote(SshClient client, Sftp account) {
        // The version that OpenSSH speaks, and every other server too.
        super(client, SftpVersionSelector.fixedVersionSelector(SftpConstants.SFTP_V3));
        this.account = account;
    }

    @Override
    public SftpFileSystem newFileSystem(ClientSession session) throws IOException {
        return new SftpFileSystem(
                this,
                account.toString(),
                session,
                SftpClientFactory.instance(),
                getSftpVersionSelector(),
                getSftpErrorDataHandler()) {
            // MINA would take a channel to answer this, and fail unchecked without one.
            @Override
            public Set<String> supportedFileAttributeViews() {
                return SftpFileSystem.UNIVERSAL_SUPPORTED_VIEWS;
            }
        };
    }

    Copies copies() {
        return copies;
    }

    Instant lastUsed() {
        return lastUsed;
    }

    private <T> T ask(Path path, IOSupplier<T> request) throws IOException {
        lastUsed = Instant.now();
        try {
            return request.get();
        } catch (IOException | RuntimeException e) {
            throw translate(
                    path, e instanceof UncheckedIOException wrapper ? Objects.requireNonNull(wrapper.getCause()) : e);
        }
    }

    private IOException translate(Path path, Exception fault) {
        return switch (fault) {
            case FileSystemException plain -> plain;
            case SftpException refusal ->
                switch (refusal.getStatus()) {
                    case SftpConstants.SSH_FX_NO_SUCH_FILE -> new NoSuchFileException(path.toString());
                    case SftpConstants.SSH_FX_PERMISSION_DENIED -> new AccessDeniedException(path.toString());
                    default ->
                        new FileSystemException(
                                path.toString(), null, account + " answered \"" + refusal.getMessage() + "\"");
                };
            default -> new IOException("The connection to " + account + " was lost.", fault);
        };
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        return ask(path, () -> super.readAttributes(path, type, options));
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        tell(path, () -> super.checkAccess(path, modes));
    }

    /** An entry of a listing comes with its attributes, so that asking for them costs no round trip. */
    @Override
    public Attributes readRemoteAttributes(SftpPath path, LinkOption... options) throws IOException {
        Attributes listed = path.getAttributes();
        boolean enough = listed != null
                && listed.getFlags().containsAll(Set.of(Attribute.Size, Attribute.Perms, Attribute.ModifyTime))
                && (!listed.isSymbolicLink() || options.length > 0);
        Attributes attributes = enough ? listed : super.readRemoteAttributes(path, options);
        // The protocol has no time of creation.
        return attributes.createTime(attributes.getModifyTime());
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path folder, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        List<Path> entries = ask(folder, () -> {
            try (DirectoryStream<Path> stream = super.newDirectoryStream(folder, filter)) {
                return IterableUtils.toList(stream);
            }
        });
        return new DirectoryStream<>() {
            @Override
            public Iterator<Path> iterator() {
                return entries.iterator();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public InputStream newInputStream(Path file, OpenOption... options) throws IOException {
        Optional<FileChannel> copy = copies.open(file, () -> transfer(file));
        return copy.isPresent() ? Channels.newInputStream(copy.get()) : transfer(file, options);
    }

    private InputStream transfer(Path file, OpenOption... options) throws IOException {
        return new ProxyInputStream(ask(file, () -> super.newInputStream(file, options))) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                return ask(file, () -> in.read(into, offset, length));
            }

            @Override
            public int read(byte[] into) throws IOException {
                return read(into, 0, into.length);
            }

            @Override
            public void close() throws IOException {
                tell(file, in::close);
            }
        };
    }

    @Override
    public FileChannel newFileChannel(Path file, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        Optional<FileChannel> copy = options.stream().allMatch(StandardOpenOption.READ::equals)
                ? copies.open(file, () -> transfer(file))
                : Optional.empty();
        return copy.isPresent() ? copy.get() : ask(file, () -> super.newFileChannel(file, options, attributes));
    }

    @Override
    public OutputStream newOutputStream(Path file, OpenOption... options) throws IOException {
        List<OpenOption> modes = new ArrayList<>(List.of(options));
        if (modes.remove(LinkOption.NOFOLLOW_LINKS) && Files.isSymbolicLink(file)) {
            throw new FileAlreadyExistsException(file.toString());
        }
        OutputStream stream = ask(file, () -> super.newOutputStream(file, modes.toArray(OpenOption[]::new)));
        return new ProxyOutputStream(stream) {
            private boolean closed;

            @Override
            public void close() throws IOException {
                if (!closed) {
                    closed = true;
                    tell(file, out::close);
                    tell(file, () -> force(toSftpPath(file)));
                }
            }
        };
    }

    /** The protocol has no way to ask for it, but OpenSSH and most other servers have an extension. */
    private static void force(SftpPath file) throws IOException {
        try (SftpClient client = file.getFileSystem().getClient()) {
            OpenSSHFsyncExtension fsync = client.getExtension(OpenSSHFsyncExtension.class);
            if (fsync.isSupported()) {
                try (SftpClient.CloseableHandle handle = client.open(file.toString(), SftpClient.OpenMode.Read)) {
                    fsync.fsync(handle);
                }
            }
        }
    }

    @Override
    public void createDirectory(Path folder, FileAttribute<?>... attributes) throws IOException {
        tell(folder, () -> super.createDirectory(folder, attributes));
    }

    @Override
    public void move(Path from, Path to, CopyOption... options) throws IOException {
        tell(from, () -> super.move(from, to, options));
    }

    @Override
    public void delete(Path path) throws IOException {
        try {
            tell(path, () -> super.delete(path));
        } catch (FileSystemException e) {
            // The protocol has no status for it.
            throw Files.isDirectory(path) && !PathUtils.isEmptyDirectory(path)
                    ? new DirectoryNotEmptyException(path.toString())
                    : e;
        }
    }

    private void tell(Path path, IORunnable request) throws IOException {
        ask(path, () -> {
            request.run();
            return path;
        });
    }
}
