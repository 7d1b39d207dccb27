package io.filebus.store;

import io.filebus.ledger.Saved;
import io.filebus.project.Connection;
import io.filebus.project.Documents;
import io.filebus.project.Project;
import io.filebus.store.Configuration.StoredConnection;
import io.filebus.store.DocumentVersion.Kind;
import jakarta.annotation.Resource;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Holds this node's {@link Configuration} in memory. A transaction that only reads it takes no connection, and so costs
 * the database nothing. One that has changed a document sees its own change, which no other sees before the commit.
 */
@Repository
public class Configurations {
    /**
     * Versions are never deleted, so each save raises this by one or two, and each deletion by one. Unlike a counter, it
     * needs no row that all saves would have to lock.
     */
    private static final String REVISION = "select 2 * (select count(*) from document_version)"
            + " - (select count(*) from project_entry where not deleted) - (select count(*) from connection_entry)";

    /** The key that marks a transaction which has changed a document. */
    private static final Object CHANGING = new Object();

    private final AtomicReference<Configuration> held = new AtomicReference<>(Configuration.NONE);

    /** How often a check of the revision was asked for, and how many of these requests a check has followed. */
    private final AtomicLong requested = new AtomicLong(1);

    private final AtomicLong checked = new AtomicLong();

    @PersistenceContext
    private EntityManager entities;

    @Resource
    private TransactionSynchronizationRegistry transactions;

    private final Store store;
    private final DocumentVersions versions;

    @Inject
    Configurations(Store store, DocumentVersions versions) {
        this.store = store;
        this.versions = versions;
    }

    /** Has all that this node has saved. What another node has saved appears with the next {@link #refresh}. */
    public Configuration current() {
        return checked.get() < requested.get() || isChanging() ? refresh() : Objects.requireNonNull(held.get());
    }

    /** Has all that any node has committed. Unless something has changed it costs one query, in the caller's transaction. */
    public Configuration refresh() {
        long requests = requested.get();
        Configuration before = Objects.requireNonNull(held.get());
        // A revision that counts uncommitted changes says nothing about the one that is held.
        Configuration found = isChanging() ? read(revision(), before) : before;
        // Reading takes several queries, so it counts only if the revision is the same afterwards.
        for (long revision = revision(); revision != found.revision(); revision = revision()) {
            found = read(revision, found);
        }
        if (!isChanging()) {
            Configuration fresh = found;
            held.updateAndGet(other -> other == before || other.revision() < fresh.revision() ? fresh : other);
            checked.accumulateAndGet(requests, Math::max);
        }
        return found;
    }

    /** Makes the next {@link #current} on this node a {@link #refresh}. */
    public void expire() {
        requested.incrementAndGet();
    }

    /** Called by each transaction that saves or deletes a document. */
    void markChanging() {
        transactions.putResource(CHANGING, true);
        store.afterTransaction(requested::incrementAndGet);
    }

    /** Whether what the current transaction reads may yet be rolled back. */
    boolean isChanging() {
        return transactions.getResource(CHANGING) != null;
    }

    private long revision() {
        return ((Number) entities.createNativeQuery(REVISION).getSingleResult()).longValue();
    }

    /** Selects values and not entities, of which the caller's transaction may hold older copies. */
    private Configuration read(long revision, Configuration earlier) {
        List<Saved<Project>> projects =
                rows("select p.name, p.version from ProjectEntry p where p.deleted = false order by p.name").stream()
                        .map(row -> document(Kind.PROJECT, row, Project.class, earlier.project((String) row[0])))
                        .toList();
        List<StoredConnection> connections =
                rows("select c.name, c.version, c.sealed from ConnectionEntry c order by c.name").stream()
                        .map(row -> new StoredConnection(
                                document(
                                        Kind.CONNECTION,
                                        row,
                                        Connection.class,
                                        earlier.connection((String) row[0]).map(StoredConnection::shown)),
                                (String) row[2]))
                        .toList();
        return new Configuration(revision, projects, connections);
    }

    private List<Object[]> rows(String query) {
        return entities.createQuery(query, Object[].class).getResultList();
    }

    private <T> Saved<T> document(Kind kind, Object[] row, Class<T> type, Optional<Saved<T>> earlier) {
        String name = (String) row[0];
        int version = (Integer) row[1];
        return earlier.filter(saved -> saved.version() == version)
                .orElseGet(() -> new Saved<>(
                        name,
                        version,
                        Documents.read(versions.get(kind, name, version).content(), type)));
    }
}
