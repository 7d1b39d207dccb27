package io.filebus.store;

import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Gives each file trigger's folder to one node. Two nodes that scan it at once only do needless work. */
@Repository
public class ScanLeases {
    @PersistenceContext
    private EntityManager entities;

    /**
     * Takes the wanted leases that nobody holds, and returns all that the node now holds.
     *
     * @param failing those that it should let run out, since another node may be able to reach the folder
     */
    public Set<String> renew(String node, Set<String> wanted, Set<String> failing, Instant now, Instant until) {
        Set<String> held = new HashSet<>(wanted);
        Set<String> missing = new HashSet<>(wanted);
        List<String> renewed = new ArrayList<>();
        for (ScanLease lease : entities.createQuery("select l from ScanLease l order by l.name", ScanLease.class)
                .setLockMode(LockModeType.PESSIMISTIC_WRITE)
                .getResultList()) {
            String name = lease.name();
            missing.remove(name);
            if (!wanted.contains(name) && lease.endedBy(now)) {
                entities.remove(lease);
            } else if (wanted.contains(name)
                    && (lease.endedBy(now) || (lease.heldBy(node, now) && !failing.contains(name)))) {
                renewed.add(name);
            } else if (!lease.heldBy(node, now)) {
                held.remove(name);
            }
        }
        for (List<String> names : InLists.lists(renewed)) {
            entities.createQuery("update ScanLease l set l.node = :node, l.endsAt = :until where l.name in :names")
                    .setParameter("node", node)
                    .setParameter("until", until)
                    .setParameter("names", names)
                    .executeUpdate();
        }
        missing.forEach(name -> entities.persist(new ScanLease(name, node, until)));
        return held;
    }
}
