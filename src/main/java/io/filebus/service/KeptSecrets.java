package io.filebus.service;

import static org.apache.commons.lang3.StringUtils.isNotEmpty;

import io.filebus.project.Connection;
import io.filebus.project.Connection.Database;
import io.filebus.project.Connection.Folder;
import io.filebus.project.Connection.Queue;
import io.filebus.project.InvalidException;
import io.filebus.project.Sftp;

/** Carries stored secrets into an edited connection. None follows a changed address, where someone else could collect it. */
final class KeptSecrets {
    private KeptSecrets() {}

    /** Throws an {@link InvalidException} rather than drop a secret that {@code given}, which has none, may still need. */
    static Connection fill(Connection given, Connection stored) {
        if (stored.withoutSecrets().equals(given)) {
            return stored;
        }
        return switch (given) {
            case Folder(String path, String hint, Sftp account)
            when account != null && stored instanceof Folder old && old.sftp() != null ->
                new Folder(path, hint, fill(account, old.sftp()));
            case Database database
            when stored instanceof Database old && isNotEmpty(old.password()) -> throw moved("password");
            case Queue queue when stored instanceof Queue old && isNotEmpty(old.password()) -> throw moved("password");
            default -> given;
        };
    }

    /** Pinning the first host key leads nowhere new, since nothing is sent before there is one. */
    private static Sftp fill(Sftp given, Sftp stored) {
        if (given.host().equals(stored.host())
                && given.portInForce() == stored.portInForce()
                && given.user().equals(stored.user())
                && (stored.hostKey() == null || stored.hostKey().equals(given.hostKey()))) {
            return new Sftp(
                    given.host(),
                    given.port(),
                    given.user(),
                    given.hostKey(),
                    stored.password(),
                    stored.privateKey(),
                    stored.passphrase());
        }
        if (stored.privateKey() != null) {
            throw moved("sftp.privateKey");
        }
        if (isNotEmpty(stored.password())) {
            throw moved("sftp.password");
        }
        return given;
    }

    private static InvalidException moved(String field) {
        return new InvalidException(
                field, "give it again, since the stored one is not sent to another server or for another user");
    }
}
