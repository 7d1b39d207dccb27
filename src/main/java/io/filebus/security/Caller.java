package io.filebus.security;

import io.filebus.store.AuditEntry;
import io.filebus.store.Role;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.security.enterprise.SecurityContext;
import java.security.Principal;
import java.util.Arrays;

/** Who is asking. Every service that pages and REST share begins by saying what it requires of them. */
@ApplicationScoped
public class Caller {
    @Inject
    private SecurityContext context;

    @Inject
    private Store store;

    public String name() {
        Principal principal = context.getCallerPrincipal();
        if (principal == null) {
            throw new ForbiddenException(Role.VIEWER);
        }
        return principal.getName();
    }

    public boolean has(Role needed) {
        return Arrays.stream(Role.values())
                .anyMatch(role -> role.includes(needed) && context.isCallerInRole(role.word()));
    }

    public void require(Role needed) {
        if (!has(needed)) {
            throw new ForbiddenException(needed);
        }
    }

    /** Writes to the audit trail, in the transaction of the deed if there is one. */
    public void did(String deed, String subject) {
        store.inTransaction(() -> store.add(new AuditEntry(store.now(), name(), deed, subject)));
    }
}
