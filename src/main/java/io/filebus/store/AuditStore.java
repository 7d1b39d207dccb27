package io.filebus.store;

import jakarta.inject.Inject;
import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The audit trail. */
@Repository
public class AuditStore {
    /** Which entries to list; null stands for any. {@code text} is a part of the deed or its subject, in any case. */
    public record Filter(@Nullable String user, @Nullable String text) {}

    @PersistenceContext
    private EntityManager entities;

    @Inject
    private Store store;

    public void add(String actor, String deed, String subject) {
        entities.persist(new AuditEntry(store.now(), actor, deed, subject));
    }

    /** Newest first. */
    public List<AuditEntry> list(Filter filter, Page page) {
        return page.of(where(filter)
                .query(entities, "select a from AuditEntry a", "order by a.at desc, a.id desc", AuditEntry.class));
    }

    private static Where where(Filter filter) {
        String text = filter.text();
        return new Where()
                .and("a.actor = ?", filter.user())
                .and(
                        "locate(?, lower(concat(a.deed, ' ', a.subject))) > 0",
                        text == null ? null : text.toLowerCase(Locale.ROOT));
    }
}
