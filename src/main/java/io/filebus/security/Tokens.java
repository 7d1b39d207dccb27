package io.filebus.security;

import io.filebus.home.Node;
import io.filebus.store.Role;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.security.enterprise.credential.Credential;
import jakarta.security.enterprise.identitystore.CredentialValidationResult;
import jakarta.security.enterprise.identitystore.IdentityStore;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Set;

/** Checks bearer tokens. */
@ApplicationScoped
public class Tokens implements IdentityStore {
    /** The token of an {@code Authorization: Bearer} header. */
    record Bearer(String token) implements Credential {}

    @Override
    public CredentialValidationResult validate(Credential credential) {
        if (!(credential instanceof Bearer bearer)) {
            return CredentialValidationResult.NOT_VALIDATED_RESULT;
        }
        return Node.current()
                .environment()
                .get("API_TOKEN")
                .filter(token -> MessageDigest.isEqual(bytes(bearer.token()), bytes(token)))
                .map(token -> new CredentialValidationResult("api-token", Set.of(Role.ADMINISTRATOR.word())))
                .orElse(CredentialValidationResult.INVALID_RESULT);
    }

    private static byte[] bytes(String token) {
        return token.getBytes(StandardCharsets.UTF_8);
    }
}
