package io.filebus.store;

import io.filebus.ledger.NotFoundException;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The incidents. Lock the project before changing one. */
@Repository
public class IncidentStore {
    @PersistenceContext
    private EntityManager entities;

    public Incident get(long id) {
        return Optional.ofNullable(entities.find(Incident.class, id))
                .orElseThrow(() -> new NotFoundException("incident", id));
    }

    /** Of one project, or with null of all. Newest first. */
    public List<Incident> unclosed(@Nullable String project) {
        return newestFirst(new Where().and("i.closed = ?", false).and("i.project = ?", project), Page.ALL);
    }

    public List<Incident> list(@Nullable String project, Page page) {
        return newestFirst(new Where().and("i.project = ?", project), page);
    }

    /** Whether an earlier incident of the same project and kind ended no longer than this before it opened. */
    public boolean repeats(Incident incident, Duration within) {
        var earlier = new Where()
                .and("i.closed = ?", true)
                .and("i.project = ?", incident.project())
                .and("i.kind = ?", incident.kind())
                .and("i.clearedAt >= ?", incident.openedAt().minus(within));
        return !newestFirst(earlier, new Page(0, 1)).isEmpty();
    }

    private List<Incident> newestFirst(Where where, Page page) {
        return page.of(where.query(
                entities, "select i from Incident i", "order by i.openedAt desc, i.id desc", Incident.class));
    }
}
