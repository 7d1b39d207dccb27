package io.filebus.project;

import jakarta.json.bind.annotation.JsonbSubtype;
import jakarta.json.bind.annotation.JsonbTypeInfo;
import org.jspecify.annotations.Nullable;

/** The connection document: a folder, a database or a broker that projects refer to by name. */
@JsonbTypeInfo(
        key = "type",
        value = {
            @JsonbSubtype(alias = "folder", type = Connection.Folder.class),
            @JsonbSubtype(alias = "database", type = Connection.Database.class),
            @JsonbSubtype(alias = "queue", type = Connection.Queue.class)
        })
public sealed interface Connection {
    /** What may be shown, exported and kept in the history. */
    Connection withoutSecrets();

    /**
     * A folder under one of the file roots. A relative path starts at the first root.
     *
     * @param encodingHint the legacy charset to prefer when a file's bytes allow several
     * @param sftp the server that the folder is on instead; a relative path then starts at the account's home
     */
    record Folder(
            String path,
            @Nullable String encodingHint,
            @Nullable Sftp sftp) implements Connection {
        @Override
        public Connection withoutSecrets() {
            return sftp == null ? this : new Folder(path, encodingHint, sftp.withoutSecrets());
        }
    }

    /** A database, by its JDBC URL. */
    record Database(
            String url, @Nullable String user, @Nullable String password) implements Connection {
        @Override
        public Connection withoutSecrets() {
            return new Database(new Url(url).shown(), user, null);
        }

        @Override
        public String toString() {
            return "Database[" + new Url(url) + "]";
        }
    }

    /** An Artemis broker other than Filebus's own, at {@code tcp://host:port}. */
    record Queue(
            String url, @Nullable String user, @Nullable String password) implements Connection {
        @Override
        public Connection withoutSecrets() {
            return new Queue(new Url(url).shown(), user, null);
        }

        @Override
        public String toString() {
            return "Queue[" + new Url(url) + "]";
        }
    }
}
