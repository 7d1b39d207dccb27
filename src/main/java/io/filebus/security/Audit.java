package io.filebus.security;

import io.filebus.store.AuditStore;
import io.filebus.store.Page;
import io.filebus.store.Role;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;

/** The audit trail, as administrators read it. */
@ApplicationScoped
public class Audit {
    /** Who did what to what. */
    public record Entry(Instant at, String user, String deed, String subject) {}

    @Inject
    private Caller caller;

    @Inject
    private AuditStore audit;

    /** Newest first. */
    public List<Entry> list(AuditStore.Filter filter, Page page) {
        caller.require(Role.ADMINISTRATOR);
        return audit.list(filter, page).stream()
                .map(entry -> new Entry(entry.at(), entry.actor(), entry.deed(), entry.subject()))
                .toList();
    }
}
