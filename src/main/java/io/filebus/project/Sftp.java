package io.filebus.project;

import org.jspecify.annotations.Nullable;

/**
 * The account on an SFTP server that a folder is in.
 *
 * @param hostKey the fingerprints that the server's key may have, such as {@code SHA256:…}; without one nothing logs in
 * @param privateKey the text of a key file, which {@code passphrase} opens
 */
public record Sftp(
        String host,
        @Nullable Integer port,
        String user,
        @Nullable String hostKey,
        @Nullable String password,
        @Nullable String privateKey,
        @Nullable String passphrase) {
    private static final int PORT = 22;

    public int portInForce() {
        return port == null ? PORT : port;
    }

    public Sftp withPassword(String other) {
        return new Sftp(host, port, user, hostKey, other, privateKey, passphrase);
    }

    public Sftp withoutSecrets() {
        return new Sftp(host, port, user, hostKey, null, null, null);
    }

    @Override
    public String toString() {
        return "sftp://" + user + "@" + host + ":" + portInForce();
    }
}
