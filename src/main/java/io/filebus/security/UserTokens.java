package io.filebus.security;

import io.filebus.folder.Digests;
import io.filebus.home.Home;
import io.filebus.ledger.NotFoundException;
import io.filebus.project.InvalidException;
import io.filebus.store.AccountStore;
import io.filebus.store.ApiToken;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What users do with their API tokens, and administrators with anybody's. */
@ApplicationScoped
public class UserTokens {
    private static final Pattern LABEL = Pattern.compile("\\P{Cc}{1,100}");

    /** A token, without the token itself. {@code usedAt} is right to an hour. */
    public record View(
            long id,
            String label,
            Instant createdAt,
            @Nullable Instant usedAt) {}

    /** A token at the only time that it is shown. */
    public record Issued(long id, String label, String token) {}

    @Inject
    private Caller caller;

    @Inject
    private Store store;

    @Inject
    private AccountStore accounts;

    public List<View> list(String user) {
        caller.requireSelfOrAdministrator(user);
        return accounts.tokensOf(accounts.get(user).name()).stream()
                .map(token -> new View(token.id(), token.label(), token.createdAt(), token.usedAt()))
                .toList();
    }

    public Issued issue(String user, String label) {
        caller.requireSelfOrAdministrator(user);
        if (!LABEL.matcher(label.strip()).matches()) {
            throw new InvalidException("label", "expected up to 100 characters that say what the token is for");
        }
        String secret = "fb_" + Home.randomWord(32);
        var token = new ApiToken(user, label.strip(), Digests.of(secret), store.now());
        store.inTransaction(() -> {
            accounts.lockAll();
            caller.did("created token " + token.label(), accounts.get(user).name());
            store.add(token);
        });
        return new Issued(token.id(), token.label(), secret);
    }

    public void revoke(String user, long id) {
        caller.requireSelfOrAdministrator(user);
        store.inTransaction(() -> {
            ApiToken token = accounts.tokensOf(user).stream()
                    .filter(each -> each.id() == id)
                    .findAny()
                    .orElseThrow(() -> new NotFoundException("token", id));
            store.remove(token);
            caller.did("revoked token " + token.label(), user);
        });
    }
}
