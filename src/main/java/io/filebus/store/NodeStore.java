package io.filebus.store;

import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.time.Instant;
import java.util.List;

/** The nodes that use this store. */
@Repository
public class NodeStore {
    @PersistenceContext
    private EntityManager entities;

    public void put(NodeEntry node) {
        entities.merge(node);
    }

    public List<NodeEntry> all() {
        return entities.createQuery("select n from NodeEntry n order by n.address, n.id", NodeEntry.class)
                .getResultList();
    }

    public void forgetUnseenSince(Instant time) {
        entities.createQuery("delete from NodeEntry n where n.seenAt < :since")
                .setParameter("since", time)
                .executeUpdate();
    }
}
