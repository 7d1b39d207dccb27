package io.filebus.security;

import io.filebus.home.Home;
import io.filebus.home.Node;
import io.filebus.store.Account;
import io.filebus.store.AccountStore;
import io.filebus.store.Role;
import io.filebus.store.Store;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.security.enterprise.credential.Credential;
import jakarta.security.enterprise.credential.UsernamePasswordCredential;
import jakarta.security.enterprise.identitystore.CredentialValidationResult;
import jakarta.security.enterprise.identitystore.IdentityStore;
import jakarta.security.enterprise.identitystore.Pbkdf2PasswordHash;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks passwords against the accounts in the store. */
@ApplicationScoped
public class Accounts implements IdentityStore {
    private static final String ADMIN = "admin";

    @Inject
    private Store store;

    @Inject
    private AccountStore accounts;

    @Inject
    private Pbkdf2PasswordHash hashes;

    @PostConstruct
    void configure() {
        hashes.initialize(Map.of(
                "Pbkdf2PasswordHash.Algorithm", "PBKDF2WithHmacSHA512", "Pbkdf2PasswordHash.Iterations", "210000"));
    }

    /** Creates {@code admin} at the first start. */
    public void createFirst(Node node) {
        if (!accounts.isEmpty()) {
            return;
        }
        Optional<String> given = node.environment().get("ADMIN_PASSWORD");
        String password = given.orElseGet(() -> Home.randomWord(12));
        var admin = new Account(ADMIN, hashes.generate(password.toCharArray()), Role.ADMINISTRATOR);
        store.inTransaction(() -> store.add(admin));
        node.announce(
                given.isPresent()
                        ? "Log in as admin, with the password in FILEBUS_ADMIN_PASSWORD."
                        : "Log in as admin. It is shown only now, so keep this password: " + password);
    }

    @Override
    public CredentialValidationResult validate(Credential credential) {
        if (!(credential instanceof UsernamePasswordCredential login)) {
            return CredentialValidationResult.NOT_VALIDATED_RESULT;
        }
        char[] password = login.getPassword().getValue();
        Optional<Account> account = accounts.find(login.getCaller());
        if (account.isEmpty()) {
            // As slow as a wrong password, so that the time taken does not tell which names exist.
            hashes.generate(password);
        }
        return account.filter(found -> hashes.verify(password, found.passwordHash()))
                .map(found -> new CredentialValidationResult(
                        found.name(), Set.of(found.role().word())))
                .orElse(CredentialValidationResult.INVALID_RESULT);
    }
}
