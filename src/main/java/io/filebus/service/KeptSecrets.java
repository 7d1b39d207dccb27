package io.filebus.service;

import static org.apache.commons.lang3.StringUtils.isEmpty;

import io.filebus.project.Connection;
import io.filebus.project.Connection.Database;
import io.filebus.project.Connection.Folder;
import io.filebus.project.Connection.Queue;
import io.filebus.project.InvalidException;
import io.filebus.project.Sftp;
import io.filebus.project.Url;
import org.jspecify.annotations.Nullable;

/** Carries stored secrets into an edited connection. None follows a changed address, where someone else could collect it. */
final class KeptSecrets {
    private KeptSecrets() {}

    /**
     * Keeps each secret that {@code edited} leaves out or leaves hidden, and removes one that it gives as empty. Another address
     * starts with the login that is given for it. If none is, this throws an {@link InvalidException} rather than drop
     * the stored one.
     */
    static Connection fill(Connection edited, Connection stored) {
        Connection given = typed(edited);
        boolean same = stored.withoutSecrets().equals(given.withoutSecrets())
                && urlOf(given).keepsOptionsOf(urlOf(stored));
        return switch (given) {
            case Folder(String path, String hint, Sftp account)
            when account != null ->
                new Folder(
                        path,
                        hint,
                        fill(
                                account,
                                stored instanceof Folder old && old.sftp() != null
                                        ? old.sftp()
                                        : account.withoutSecrets()));
            case Database(String url, String user, String password)
            when stored instanceof Database old ->
                new Database(url(url, old.url(), same), user, password(url, password, old.password(), same));
            case Queue(String url, String user, String password)
            when stored instanceof Queue old ->
                new Queue(url(url, old.url(), same), user, password(url, password, old.password(), same));
            default -> given;
        };
    }

    /** Without the passwords and keys that are only {@link Url#HIDDEN}. */
    static Connection typed(Connection given) {
        return switch (given) {
            case Folder(String path, String hint, Sftp account)
            when account != null ->
                new Folder(
                        path,
                        hint,
                        new Sftp(
                                account.host(),
                                account.port(),
                                account.user(),
                                account.hostKey(),
                                typed(account.password()),
                                typed(account.privateKey()),
                                typed(account.passphrase())));
            case Folder folder -> folder;
            case Database database -> new Database(database.url(), database.user(), typed(database.password()));
            case Queue queue -> new Queue(queue.url(), queue.user(), typed(queue.password()));
        };
    }

    private static @Nullable String typed(@Nullable String secret) {
        return Url.HIDDEN.equals(secret) ? null : secret;
    }

    private static Url urlOf(Connection connection) {
        return new Url(
                switch (connection) {
                    case Folder folder -> "";
                    case Database database -> database.url();
                    case Queue queue -> queue.url();
                });
    }

    private static String url(String given, String stored, boolean same) {
        return same ? new Url(given).filledFrom(new Url(stored)) : given;
    }

    private static @Nullable String password(
            String url, @Nullable String given, @Nullable String stored, boolean same) {
        return !same && new Url(url).hasPassword() ? given : kept("password", given, stored, same);
    }

    /** Pinning the first host key leads nowhere new, since nothing is sent before there is one. */
    private static Sftp fill(Sftp given, Sftp stored) {
        boolean same = given.host().equals(stored.host())
                && given.portInForce() == stored.portInForce()
                && given.user().equals(stored.user())
                && (stored.hostKey() == null || stored.hostKey().equals(given.hostKey()));
        if (!same && !(isEmpty(given.password()) && isEmpty(given.privateKey()))) {
            return fill(given, given.withoutSecrets());
        }
        String key = kept("sftp.privateKey", given.privateKey(), stored.privateKey(), same);
        // The passphrase opens the key on this machine, and goes to no server.
        String passphrase = given.passphrase() == null && !isEmpty(key) ? stored.passphrase() : given.passphrase();
        return new Sftp(
                given.host(),
                given.port(),
                given.user(),
                given.hostKey(),
                kept("sftp.password", given.password(), stored.password(), same),
                isEmpty(key) ? null : key,
                isEmpty(passphrase) ? null : passphrase);
    }

    private static @Nullable String kept(String field, @Nullable String given, @Nullable String stored, boolean same) {
        if (given != null) {
            return given;
        }
        if (!same && !isEmpty(stored)) {
            throw new InvalidException(
                    field,
                    "give it again or remove it, since the stored one is not sent to another server or for another user");
        }
        return same ? stored : null;
    }
}
