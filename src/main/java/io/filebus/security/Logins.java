package io.filebus.security;

import io.filebus.home.Node;
import io.filebus.home.Proxies;
import io.filebus.store.Account;
import io.filebus.store.AccountStore;
import io.filebus.store.AuditStore;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.security.enterprise.credential.UsernamePasswordCredential;
import jakarta.security.enterprise.identitystore.CredentialValidationResult;
import jakarta.security.enterprise.identitystore.IdentityStoreHandler;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** Every check of a password that a person has typed: slowed down after failures, and written to the audit trail. */
@ApplicationScoped
public class Logins {
    /** How a try ended. */
    sealed interface Outcome {}

    record Admitted(Account account) implements Outcome {}

    record Refused(String why) implements Outcome {}

    private static final Refused WRONG = new Refused("The name or the password is wrong.");

    private final Guesses guesses = new Guesses();

    private final IdentityStoreHandler identities;
    private final AccountStore accounts;
    private final AuditStore audit;
    private final Node node;

    @Inject
    Logins(IdentityStoreHandler identities, AccountStore accounts, AuditStore audit, Node node) {
        this.identities = identities;
        this.accounts = accounts;
        this.audit = audit;
        this.node = node;
    }

    String address(HttpServletRequest request) {
        return Proxies.of(node.environment())
                .client(request.getRemoteAddr(), Collections.list(request.getHeaders("X-Forwarded-For")));
    }

    Outcome check(@Nullable String typedName, String password, String address) {
        String name = Accounts.name(typedName).orElse(null);
        if (name == null) {
            return WRONG;
        }
        Duration wait = guesses.begin(name, address, Instant.now());
        if (wait.isPositive()) {
            return new Refused("Too many wrong passwords. Try again in " + (wait.toSeconds() + 1) + " s.");
        }
        CredentialValidationResult result = identities.validate(new UsernamePasswordCredential(name, password));
        if (result.getStatus() != CredentialValidationResult.Status.VALID) {
            // A name that nobody has may be a password typed in the wrong field.
            audit.add(accounts.find(name).isPresent() ? name : "(unknown)", "gave a wrong password", "from " + address);
            return WRONG;
        }
        guesses.succeeded(name, address);
        return new Admitted(accounts.get(result.getCallerPrincipal().getName()));
    }
}
