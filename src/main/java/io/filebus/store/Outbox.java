package io.filebus.store;

import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import jakarta.persistence.PersistenceContext;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The alerts, sent and unsent. */
@Repository
public class Outbox {
    /** The alerts to try now, oldest first, and when the next after them is due: {@link Instant#MAX} if none is. */
    public record Pending(List<Long> due, Instant next) {}

    @PersistenceContext
    private EntityManager entities;

    /** Locks the alert until the transaction ends. Empty if it has just been deleted for its age. */
    public Optional<Alert> lock(long id) {
        return Optional.ofNullable(entities.find(Alert.class, id, LockModeType.PESSIMISTIC_WRITE));
    }

    public Pending pending(Alert.Channel channel, Instant now) {
        List<Instant> later = new Page(0, 1)
                .of(entities.createQuery(
                                "select a.dueAt from Alert a where a.dueAt > :now and a.channel = :channel order by a.dueAt",
                                Instant.class)
                        .setParameter("now", now)
                        .setParameter("channel", channel));
        return new Pending(due(channel, now), later.isEmpty() ? Instant.MAX : later.getFirst());
    }

    /** A recovery waits until its recipient has been told of the incident. */
    private List<Long> due(Alert.Channel channel, Instant now) {
        return entities.createQuery(
                        "select a.id from Alert a where a.dueAt <= :now and a.channel = :channel and not exists"
                                + " (select b from Alert b where b.dueAt >= :ever and b.incident = a.incident"
                                + " and b.channel = a.channel and b.recipient = a.recipient and b.createdAt < a.createdAt)"
                                + " order by a.createdAt",
                        Long.class)
                .setParameter("now", now)
                .setParameter("channel", channel)
                .setParameter("ever", Instant.EPOCH)
                .getResultList();
    }

    /** The oldest alert about the project that is still to be sent. */
    public Optional<Alert> oldestUnsent(String project) {
        return new Page(0, 1)
                        .of(entities.createQuery(
                                        "select a from Alert a, Incident i where a.dueAt >= :ever and i.id = a.incident"
                                                + " and i.project = :project order by a.createdAt, a.id",
                                        Alert.class)
                                .setParameter("ever", Instant.EPOCH)
                                .setParameter("project", project))
                        .stream()
                        .findFirst();
    }

    /** Newest first. */
    public List<Alert> list(Page page) {
        return page.of(entities.createQuery("select a from Alert a order by a.createdAt desc, a.id desc", Alert.class));
    }
}
