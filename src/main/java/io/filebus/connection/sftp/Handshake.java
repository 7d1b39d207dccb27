package io.filebus.connection.sftp;

import io.filebus.project.InvalidException;
import io.filebus.project.Sftp;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.channels.UnresolvedAddressException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.AttributeRepository;
import org.apache.sshd.common.AttributeRepository.AttributeKey;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.config.keys.FilePasswordProvider;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.future.CancelOption;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.apache.sshd.core.CoreModuleProperties;
import org.apache.sshd.sftp.client.fs.SftpFileSystem;
import org.jspecify.annotations.Nullable;

/** One try at a session. No secret is sent until the server has shown a key that is pinned. */
public final class Handshake {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final int UNANSWERED_HEARTBEATS = 3;
    private static final AttributeKey<Handshake> HANDSHAKE = new AttributeKey<>();
    private static final Pattern FINGERPRINT = Pattern.compile("SHA256:[A-Za-z0-9+/]{43}");

    private final Sftp account;
    private volatile @Nullable String keyMet;
    private boolean refused;

    Handshake(Sftp account) {
        this.account = account;
    }

    /** A started client, which reads nothing from {@code ~/.ssh}. */
    static SshClient client() {
        SshClient client = SshClient.setUpDefaultClient();
        client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
        client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
        client.setServerKeyVerifier((session, address, key) -> ((ClientSession) session)
                .getConnectionContext()
                .getAttribute(HANDSHAKE)
                .accepts(key));
        // Ed25519 first, as OpenSSH has it, so that the key met is the one that ssh shows.
        client.setSignatureFactories(client.getSignatureFactories().stream()
                .filter(signature -> !signature.getName().contains("-cert-"))
                .sorted(Comparator.comparing(signature -> !signature.getName().equals("ssh-ed25519")))
                .toList());
        // The JVM does AES in hardware, while MINA's first choice, ChaCha20, is plain Java.
        client.setCipherFactories(client.getCipherFactories().stream()
                .sorted(Comparator.comparing(cipher -> !cipher.getName().matches("aes\\d+-(gcm.*|ctr)")))
                .toList());
        CoreModuleProperties.HEARTBEAT_INTERVAL.set(client, TIMEOUT);
        CoreModuleProperties.HEARTBEAT_NO_REPLY_MAX.set(client, UNANSWERED_HEARTBEATS);
        client.start();
        return client;
    }

    /** Throws an {@link InvalidException} for a setting that no server would take. */
    public static void check(Sftp account) {
        if (!account.host().matches("[\\p{L}\\p{N}._-]+|[\\p{XDigit}.]*:[\\p{XDigit}.]*:[\\p{XDigit}:.]*")) {
            throw new InvalidException(
                    "sftp.host", "expected only a host name or an address, such as sftp.example.com");
        }
        if (account.portInForce() < 1 || account.portInForce() > 0xFFFF) {
            throw new InvalidException("sftp.port", "expected 1 to 65535, found " + account.portInForce());
        }
        if (account.user().isBlank()) {
            throw new InvalidException("sftp.user", "is required");
        }
        if (account.hostKey() != null && pinned(account).isEmpty()) {
            throw new InvalidException(
                    "sftp.hostKey",
                    "expected a fingerprint that starts with SHA256:, as the connection's test shows it");
        }
        if (account.passphrase() != null && account.privateKey() == null) {
            throw new InvalidException("sftp.privateKey", "is required with a passphrase");
        }
        keys(account);
    }

    private static List<String> pinned(Sftp account) {
        return FINGERPRINT
                .matcher(Objects.toString(account.hostKey(), ""))
                .results()
                .map(found -> found.group())
                .toList();
    }

    private static Iterable<KeyPair> keys(Sftp account) {
        if (account.privateKey() == null) {
            return List.of();
        }
        try {
            Iterable<KeyPair> keys = SecurityUtils.loadKeyPairIdentities(
                    null,
                    NamedResource.ofName("privateKey"),
                    new ByteArrayInputStream(account.privateKey().getBytes(StandardCharsets.UTF_8)),
                    FilePasswordProvider.of(account.passphrase()));
            if (keys != null) {
                return keys;
            }
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            // Its message may quote the key.
        }
        throw new InvalidException(
                "sftp.privateKey",
                "expected the whole text of a private key in OpenSSH or PEM form, and its passphrase if it has one");
    }

    private boolean accepts(PublicKey key) {
        keyMet = KeyUtils.getFingerPrint(key);
        return pinned(account).contains(keyMet);
    }

    SftpFileSystem open(SshClient client) throws IOException {
        Iterable<KeyPair> keys = keys(account);
        ClientSession session = null;
        try {
            session = client.connect(
                            account.user(),
                            account.host(),
                            account.portInForce(),
                            AttributeRepository.ofKeyValuePair(HANDSHAKE, this),
                            null)
                    .verify(TIMEOUT, CancelOption.CANCEL_ON_TIMEOUT)
                    .getSession();
            if (account.password() != null && !account.password().isEmpty()) {
                session.addPasswordIdentity(account.password());
            }
            keys.forEach(session::addPublicKeyIdentity);
            session.auth().verify(TIMEOUT);
            session.setAttribute(SftpFileSystem.OWNED_SESSION, true);
            return new Remote(client, account).newFileSystem(session);
        } catch (IOException | RuntimeException e) {
            if (session != null) {
                session.close(true);
            }
            refused = e instanceof SshException ssh
                    && ssh.getDisconnectCode() == SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE;
            throw new IOException(explain(e), e);
        }
    }

    /** The fingerprint of the server's key, once it has shown one. */
    @Nullable
    String keyMet() {
        return keyMet;
    }

    /** Whether the server turned the password or key down. */
    boolean refused() {
        return refused;
    }

    private String explain(Exception fault) {
        if (keyMet != null && !pinned(account).contains(keyMet)) {
            return account + " has the host key " + keyMet
                    + (account.hostKey() == null ? "" : ", which is not the pinned one")
                    + ". If its owner confirms this key, set it as the connection's hostKey.";
        }
        if (refused) {
            return account.password() == null && account.privateKey() == null
                    ? "The connection to " + account + " has no password or private key. Enter it again."
                    : account + " did not accept the password or key.";
        }
        Throwable cause = ExceptionUtils.getRootCause(fault);
        return account + " cannot be reached: "
                + switch (cause) {
                    case TimeoutException e -> "it did not answer within " + TIMEOUT.toSeconds() + " s";
                    case UnresolvedAddressException e -> "there is no such host";
                    default -> Objects.toString(cause.getMessage(), "the connection was closed");
                };
    }
}
