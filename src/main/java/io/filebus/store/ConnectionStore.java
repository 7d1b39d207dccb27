package io.filebus.store;

import io.filebus.home.Node;
import io.filebus.ledger.NotFoundException;
import io.filebus.ledger.Saved;
import io.filebus.project.Connection;
import io.filebus.project.Documents;
import io.filebus.project.Secrets;
import io.filebus.store.Configuration.StoredConnection;
import io.filebus.store.DocumentVersion.Kind;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.List;
import java.util.Optional;

/** The connections, read from the {@link Configurations#current current configuration}. Only {@link #unlock} gives out a secret. */
@Repository
public class ConnectionStore {
    @PersistenceContext
    private EntityManager entities;

    private final DocumentVersions versions;
    private final Secrets secrets;
    private final Configurations configurations;

    @Inject
    ConnectionStore(DocumentVersions versions, Node node, Configurations configurations) {
        this.versions = versions;
        this.secrets = new Secrets(node.secretKey());
        this.configurations = configurations;
    }

    public List<Saved<Connection>> all() {
        return configurations.current().connections();
    }

    public Optional<Saved<Connection>> find(String name) {
        return configurations.current().connection(name).map(StoredConnection::shown);
    }

    /** The connection with its secrets, in order to use it. */
    public Optional<Connection> unlock(String name) {
        return configurations
                .current()
                .connection(name)
                .map(stored -> stored.sealed().isEmpty()
                        ? stored.shown().document()
                        : Documents.read(secrets.open(stored.sealed()), Connection.class));
    }

    public Saved<Connection> save(String name, Connection connection, String savedBy) {
        Connection open = connection.withoutSecrets();
        configurations.markChanging();
        int version = versions.add(Kind.CONNECTION, name, Documents.write(open), savedBy);
        entities.merge(new ConnectionEntry(
                name, version, open.equals(connection) ? "" : secrets.seal(Documents.write(connection))));
        return new Saved<>(name, version, open);
    }

    public void delete(String name) {
        ConnectionEntry entry = Optional.ofNullable(entities.find(ConnectionEntry.class, name))
                .orElseThrow(() -> new NotFoundException("connection", name));
        configurations.markChanging();
        entities.remove(entry);
    }
}
