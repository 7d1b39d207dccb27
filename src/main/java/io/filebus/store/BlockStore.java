package io.filebus.store;

import io.filebus.bus.Block;
import io.filebus.bus.BlockCodec;
import io.filebus.ledger.BlockRecords;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.Load;
import io.filebus.memory.Memory;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stored bus, and the blocks that wait to be published. */
@Repository
public class BlockStore implements BlockRecords {
    /** Whose visible rows are meant; null stands for any. */
    public record Scope(
            @Nullable String project,
            @Nullable Long run,
            @Nullable Long file,
            @Nullable String operator) {}

    /** A block without its content. */
    public record Entry(
            long id,
            String operator,
            int rows,
            long run,
            @Nullable Long file) {}

    /** PostgreSQL may send a byte as two digits. */
    private static final int DRIVER_COPIES = 3;

    @PersistenceContext
    private EntityManager entities;

    /** The blocks that can be seen now, in the order in which they were loaded. */
    public List<Entry> visible(Scope scope) {
        return visible(scope, null, "l.run, l.id");
    }

    /** The blocks that can be seen now of a project's last loads, from the newest load back. */
    public List<Entry> latest(String project, int loads) {
        List<Long> ids = entities.createQuery(
                        "select l.id from Load l where l.project = :project order by l.project desc, l.id desc",
                        Long.class)
                .setParameter("project", project)
                .setMaxResults(loads)
                .getResultList();
        return ids.isEmpty() ? List.of() : visible(new Scope(null, null, null, null), ids, "l.run desc, l.id desc");
    }

    private List<Entry> visible(Scope scope, @Nullable List<Long> loads, String order) {
        return new Where()
                        .and("l.id in ?", loads)
                        .and("l.id = b.loadId and b.kept = ?", true)
                        .and("l.state in ?", List.of(Load.State.PUBLISHING, Load.State.LOADED))
                        .and(
                                scope.run() == null && scope.file() == null
                                        ? "l.project = ?"
                                        : Where.unindexed("l.project") + " = ?",
                                scope.project())
                        .and("l.run = ?", scope.run())
                        .and("l.file = ?", scope.file())
                        .and("b.operator = ?", scope.operator())
                        .query(
                                entities,
                                "select b.id, b.operator, b.rows, l.run, l.file from Load l, BusBlock b",
                                "order by " + order + ", b.place, b.id",
                                Object[].class)
                        .getResultList()
                        .stream()
                        .map(row -> new Entry(
                                (Long) row[0], (String) row[1], (Integer) row[2], (Long) row[3], (Long) row[4]))
                        .toList();
    }

    @Override
    public Block read(long id) {
        entities.createQuery(
                        "select function('octet_length', b.content) from BusBlock b where b.id = :id", Number.class)
                .setParameter("id", id)
                .getResultList()
                .forEach(bytes -> Memory.step(DRIVER_COPIES * bytes.longValue()));
        // Not as an entity, which would keep the stored bytes while they are decoded.
        return BlockCodec.decode(entities
                .createQuery("select b.content from BusBlock b where b.id = :id", byte[].class)
                .setParameter("id", id)
                .getResultList()
                .stream()
                .findFirst()
                .orElseThrow(
                        () -> new ConflictException("The rows were withdrawn or removed while they were being read.")));
    }

    @Override
    public List<Long> staged(long load, String operator) {
        return entities.createQuery(
                        "select b.id from BusBlock b where b.loadId = :load and b.operator = :operator order by b.place, b.id",
                        Long.class)
                .setParameter("load", load)
                .setParameter("operator", operator)
                .getResultList();
    }

    @Override
    public void deleteAll(long load) {
        entities.createQuery("delete from BusBlock b where b.loadId = :load")
                .setParameter("load", load)
                .executeUpdate();
    }

    @Override
    public void delete(long load, String operator) {
        entities.createQuery("delete from BusBlock b where b.loadId = :load and b.operator = :operator")
                .setParameter("load", load)
                .setParameter("operator", operator)
                .executeUpdate();
    }

    @Override
    public void deletePublished(long load) {
        entities.createQuery("delete from BusBlock b where b.loadId = :load and b.kept = false")
                .setParameter("load", load)
                .executeUpdate();
    }
}
