package io.filebus.store;

import io.filebus.ledger.NotFoundException;
import io.filebus.store.DocumentVersion.Kind;
import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.TypedQuery;
import java.util.List;

/** The history of every document. */
@Repository
public class DocumentVersions {
    @PersistenceContext
    private EntityManager entities;

    @Inject
    private Store store;

    /** Saves the next version and returns its number. */
    int add(Kind kind, String name, String content, String savedBy) {
        int version = 1
                + newestFirst(kind, name)
                        .setMaxResults(1)
                        .getResultStream()
                        .mapToInt(DocumentVersion::version)
                        .sum();
        entities.persist(new DocumentVersion(kind, name, version, content, store.now(), savedBy));
        return version;
    }

    public List<DocumentVersion> history(Kind kind, String name) {
        return newestFirst(kind, name).getResultList();
    }

    public DocumentVersion get(Kind kind, String name, int version) {
        return entities
                .createQuery(
                        "select d from DocumentVersion d where d.kind = :kind and d.name = :name and d.version = :version",
                        DocumentVersion.class)
                .setParameter("kind", kind)
                .setParameter("name", name)
                .setParameter("version", version)
                .getResultList()
                .stream()
                .findFirst()
                .orElseThrow(() -> new NotFoundException("version", version + " of " + name));
    }

    private TypedQuery<DocumentVersion> newestFirst(Kind kind, String name) {
        return entities.createQuery(
                        "select d from DocumentVersion d where d.kind = :kind and d.name = :name order by d.version desc",
                        DocumentVersion.class)
                .setParameter("kind", kind)
                .setParameter("name", name);
    }
}
