package io.filebus.security;

import io.filebus.home.Home;
import io.filebus.home.Node;
import io.filebus.home.Passwords;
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
import java.text.Normalizer;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks passwords against the accounts in the store, and knows each user's role as it is now. */
@ApplicationScoped
public class Accounts implements IdentityStore {
    private static final String ADMIN = "admin";
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_.@'-]{0,99}");

    @Inject
    private Store store;

    @Inject
    private AccountStore accounts;

    @Inject
    private DirectoryUsers directory;

    /** The one spelling of a user's name, if it can be one at all. */
    static Optional<String> name(@Nullable String typed) {
        return Optional.ofNullable(typed)
                .map(text ->
                        Normalizer.normalize(text, Normalizer.Form.NFKC).strip().toLowerCase(Locale.ROOT))
                .filter(name -> NAME.matcher(name).matches() && !name.equals(Tokens.UNATTENDED));
    }

    static CredentialValidationResult valid(String name, Role role) {
        return new CredentialValidationResult(name, Set.of(role.word()));
    }

    /** Creates {@code admin} at the first start. */
    public void createFirst(Node node) {
        if (!accounts.all().isEmpty()) {
            return;
        }
        Optional<String> given = node.environment().get("ADMIN_PASSWORD");
        String password = given.orElseGet(() -> Home.randomWord(12));
        var admin = new Account(ADMIN, Passwords.hash(password), Role.ADMINISTRATOR);
        try {
            store.inTransaction(() -> store.add(admin));
        } catch (RuntimeException e) {
            if (accounts.find(ADMIN).isEmpty()) {
                throw e;
            }
            // A node that started at the same time was first.
            return;
        }
        node.announce(
                given.isPresent()
                        ? "Log in as admin, with the password in FILEBUS_ADMIN_PASSWORD."
                        : "Log in as admin. It is shown only now, so keep this password: " + password);
    }

    /** What a session or a token of this account may do at this moment. */
    Optional<Role> roleNow(Account account) {
        return account.fromDirectory() ? directory.roleNow(account) : Optional.of(account.role());
    }

    @Override
    public CredentialValidationResult validate(Credential credential) {
        if (!(credential instanceof UsernamePasswordCredential login)) {
            return CredentialValidationResult.NOT_VALIDATED_RESULT;
        }
        Optional<Account> account = accounts.find(login.getCaller());
        String hash = account.map(Account::passwordHash).orElse(null);
        if (hash == null) {
            // As slow as a wrong password, so that the time taken does not tell which names exist.
            Passwords.hash(login.getPasswordAsString());
        } else if (Passwords.matches(login.getPasswordAsString(), hash)) {
            return valid(login.getCaller(), account.orElseThrow().role());
        }
        return CredentialValidationResult.INVALID_RESULT;
    }
}
