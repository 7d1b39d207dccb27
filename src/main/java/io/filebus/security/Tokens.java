package io.filebus.security;

import io.filebus.folder.Digests;
import io.filebus.home.Node;
import io.filebus.store.AccountStore;
import io.filebus.store.ApiToken;
import io.filebus.store.Role;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.security.enterprise.credential.Credential;
import jakarta.security.enterprise.identitystore.CredentialValidationResult;
import jakarta.security.enterprise.identitystore.IdentityStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Checks bearer tokens: the one of {@code FILEBUS_API_TOKEN}, and users' own, which have their owner's role. */
@ApplicationScoped
public class Tokens implements IdentityStore {
    /** Who is said to act with {@code FILEBUS_API_TOKEN}. No user can have this name. */
    static final String UNATTENDED = "api-token";

    /** A use is written down only so often, which keeps reading calls from writing. */
    private static final Duration USE_NOTED_EVERY = Duration.ofHours(1);

    /** The token of an {@code Authorization: Bearer} header. */
    record Bearer(String token) implements Credential {}

    private final Store store;
    private final AccountStore stored;
    private final Accounts accounts;
    private final Node node;

    @Inject
    Tokens(Store store, AccountStore stored, Accounts accounts, Node node) {
        this.store = store;
        this.stored = stored;
        this.accounts = accounts;
        this.node = node;
    }

    @Override
    public CredentialValidationResult validate(Credential credential) {
        if (!(credential instanceof Bearer bearer)) {
            return CredentialValidationResult.NOT_VALIDATED_RESULT;
        }
        // Digests are compared, so the time taken tells nothing of a token.
        String digest = Digests.of(bearer.token());
        if (node.environment().get("API_TOKEN").map(Digests::of).equals(Optional.of(digest))) {
            return Accounts.valid(UNATTENDED, Role.ADMINISTRATOR);
        }
        return stored.token(digest)
                .flatMap(token -> stored.find(token.owner())
                        .flatMap(accounts::roleNow)
                        .map(role -> {
                            noteUse(token);
                            return Accounts.valid(token.owner(), role);
                        }))
                .orElse(CredentialValidationResult.INVALID_RESULT);
    }

    private void noteUse(ApiToken token) {
        Instant now = store.now();
        if (token.usedAt() == null || token.usedAt().plus(USE_NOTED_EVERY).isBefore(now)) {
            store.inTransaction(() -> stored.token(token.sha256()).ifPresent(managed -> managed.usedAt(now)));
        }
    }
}
