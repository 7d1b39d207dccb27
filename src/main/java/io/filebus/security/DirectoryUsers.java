package io.filebus.security;

import io.filebus.home.Environment;
import io.filebus.store.Account;
import io.filebus.store.AccountStore;
import io.filebus.store.Role;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.security.enterprise.credential.Credential;
import jakarta.security.enterprise.credential.UsernamePasswordCredential;
import jakarta.security.enterprise.identitystore.CredentialValidationResult;
import jakarta.security.enterprise.identitystore.IdentityStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Logger;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** Lets the directory's users log in, and keeps asking it what they may do. A local account of the same name wins. */
@ApplicationScoped
public class DirectoryUsers implements IdentityStore {
    private static final Logger LOG = Logger.getLogger(DirectoryUsers.class.getName());

    /** What the directory said of a user, and until when that counts. */
    private record Answer(Optional<Role> role, Instant until) {}

    private final Map<String, Answer> answers = new ConcurrentHashMap<>();
    private @Nullable Directory directory;
    private Duration recheck = Duration.ZERO;

    @Inject
    private Store store;

    @Inject
    private AccountStore accounts;

    /** Called at the start, which a wrong variable ends. */
    public void configure(Environment environment) {
        directory = environment
                .get("LDAP_URL")
                .map(url -> new Directory(url, environment))
                .orElse(null);
        String seconds = environment.get("LDAP_RECHECK_SECONDS").orElse("60");
        if (!seconds.matches("\\d{1,6}")) {
            throw new IllegalArgumentException("FILEBUS_LDAP_RECHECK_SECONDS takes a whole number; found " + seconds);
        }
        recheck = Duration.ofSeconds(Long.parseLong(seconds));
    }

    @Override
    public CredentialValidationResult validate(Credential credential) {
        if (directory == null
                || !(credential instanceof UsernamePasswordCredential login)
                || isLocal(login.getCaller())) {
            return CredentialValidationResult.NOT_VALIDATED_RESULT;
        }
        try {
            Directory.Member member = directory.find(login.getCaller()).orElse(null);
            if (member != null && !isLocal(member.name()) && directory.accepts(member, login.getPasswordAsString())) {
                store.inTransaction(() -> {
                    if (accounts.find(member.name()).isEmpty()) {
                        store.add(new Account(member.name(), null, member.role()));
                    }
                });
                remember(accounts.get(member.name()), Optional.of(member.role()));
                return Accounts.valid(member.name(), member.role());
            }
        } catch (NamingException e) {
            logOutage(e);
        }
        return CredentialValidationResult.INVALID_RESULT;
    }

    /** None while the directory cannot be asked. */
    Optional<Role> roleNow(Account account) {
        Answer known = answers.get(account.name());
        if (known != null && Instant.now().isBefore(known.until())) {
            return known.role();
        }
        try {
            Optional<Role> role = directory == null
                    ? Optional.empty()
                    : directory.find(account.name()).map(Directory.Member::role);
            remember(account, role);
            return role;
        } catch (NamingException e) {
            logOutage(e);
            return Optional.empty();
        }
    }

    private void remember(Account account, Optional<Role> role) {
        answers.put(account.name(), new Answer(role, Instant.now().plus(recheck)));
        role.filter(now -> now != account.role())
                .ifPresent(now -> store.inTransaction(() -> accounts.find(account.name())
                        .filter(Account::fromDirectory)
                        .ifPresent(managed -> managed.role(now))));
    }

    private boolean isLocal(String name) {
        return accounts.find(name).filter(account -> !account.fromDirectory()).isPresent();
    }

    private static void logOutage(NamingException fault) {
        LOG.warning("The directory cannot be asked, so its users have no rights at present: " + fault);
    }
}
