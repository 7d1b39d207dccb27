package io.filebus.store;

import io.filebus.ledger.NotFoundException;
import io.filebus.ledger.Saved;
import io.filebus.project.Connection;
import io.filebus.project.Documents;
import io.filebus.store.DocumentVersion.Kind;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The connections. Only {@link #unlock} gives out a secret. */
@Repository
public class ConnectionStore {
    private final Map<String, Saved<Connection>> shown = new ConcurrentHashMap<>();

    @PersistenceContext
    private EntityManager entities;

    @Inject
    private DocumentVersions versions;

    @Inject
    private Secrets secrets;

    public List<Saved<Connection>> all() {
        return entities
                .createQuery("select c from ConnectionEntry c order by c.name", ConnectionEntry.class)
                .getResultList()
                .stream()
                .map(this::show)
                .toList();
    }

    public Optional<Saved<Connection>> find(String name) {
        return entry(name).map(this::show);
    }

    /** The connection with its secrets, in order to use it. */
    public Optional<Connection> unlock(String name) {
        return entry(name).map(entry -> {
            Connection open = show(entry).document();
            return entry.sealed().isEmpty() ? open : Documents.read(secrets.open(entry.sealed()), Connection.class);
        });
    }

    public Saved<Connection> save(String name, Connection connection, String savedBy) {
        Connection open = connection.withoutSecrets();
        int version = versions.add(Kind.CONNECTION, name, Documents.write(open), savedBy);
        entities.merge(new ConnectionEntry(
                name, version, open.equals(connection) ? "" : secrets.seal(Documents.write(connection))));
        return new Saved<>(name, version, open);
    }

    public void delete(String name) {
        entities.remove(entry(name).orElseThrow(() -> new NotFoundException("connection", name)));
    }

    private Optional<ConnectionEntry> entry(String name) {
        return Optional.ofNullable(entities.find(ConnectionEntry.class, name));
    }

    private Saved<Connection> show(ConnectionEntry entry) {
        Saved<Connection> saved = shown.get(entry.name());
        if (saved == null || saved.version() != entry.version()) {
            String content =
                    versions.get(Kind.CONNECTION, entry.name(), entry.version()).content();
            saved = new Saved<>(entry.name(), entry.version(), Documents.read(content, Connection.class));
            shown.put(entry.name(), saved);
        }
        return saved;
    }
}
