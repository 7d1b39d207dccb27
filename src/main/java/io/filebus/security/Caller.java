package io.filebus.security;

import io.filebus.store.AuditStore;
import io.filebus.store.Configurations;
import io.filebus.store.Role;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.security.enterprise.SecurityContext;
import java.security.Principal;
import java.util.Arrays;

/** Who is asking. Every service that pages and REST share begins by saying what it requires of them. */
@ApplicationScoped
public class Caller {
    private final SecurityContext context;
    private final AuditStore audit;
    private final Configurations configurations;

    @Inject
    Caller(SecurityContext context, AuditStore audit, Configurations configurations) {
        this.context = context;
        this.audit = audit;
        this.configurations = configurations;
    }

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

    /** Also makes the service see what was saved on another node a moment ago. */
    public void require(Role needed) {
        if (!has(needed)) {
            throw new ForbiddenException(needed);
        }
        configurations.expire();
    }

    void requireSelfOrAdministrator(String user) {
        require(name().equals(user) ? Role.VIEWER : Role.ADMINISTRATOR);
    }

    /** Writes to the audit trail, in the transaction of the deed if there is one. */
    public void did(String deed, String subject) {
        audit.add(name(), deed, subject);
    }
}
