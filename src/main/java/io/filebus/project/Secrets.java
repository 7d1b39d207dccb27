package io.filebus.project;

import io.filebus.home.Home;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** Encrypts stored secrets with AES-GCM, under a key derived from the node's passphrase: {@code 1.salt.nonce.data}. */
public final class Secrets {
    private static final int ITERATIONS = 210_000;
    private static final int KEY_BITS = 256;
    private static final int TAG_BITS = 128;
    private static final int NONCE_BYTES = 12;

    private final Map<String, SecretKey> keysBySalt = new ConcurrentHashMap<>();
    private final String ownSalt = Home.randomWord(16);

    private final String passphrase;

    public Secrets(String passphrase) {
        this.passphrase = passphrase;
    }

    public String seal(String secret) {
        // Deriving a key is slow on purpose, so one that is at hand is used again.
        String salt = keysBySalt.keySet().stream().findAny().orElse(ownSalt);
        String nonce = Home.randomWord(NONCE_BYTES);
        byte[] sealed = crypt(Cipher.ENCRYPT_MODE, salt, nonce, secret.getBytes(StandardCharsets.UTF_8));
        return String.join(".", "1", salt, nonce, Base64.getUrlEncoder().encodeToString(sealed));
    }

    public String open(String sealed) {
        String[] parts = sealed.split("\\.", -1);
        return new String(crypt(Cipher.DECRYPT_MODE, parts[1], parts[2], decode(parts[3])), StandardCharsets.UTF_8);
    }

    private byte[] crypt(int mode, String salt, String nonce, byte[] input) {
        try {
            var cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(
                    mode,
                    keysBySalt.computeIfAbsent(salt, this::derive),
                    new GCMParameterSpec(TAG_BITS, decode(nonce)));
            return cipher.doFinal(input);
        } catch (AEADBadTagException e) {
            throw new InvalidException(
                    "",
                    "A stored secret was saved under another key. Give every node the same"
                            + " FILEBUS_SECRET_KEY, or enter the secret again.");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private SecretKey derive(String salt) {
        try {
            var spec = new PBEKeySpec(passphrase.toCharArray(), decode(salt), ITERATIONS, KEY_BITS);
            return new SecretKeySpec(
                    SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                            .generateSecret(spec)
                            .getEncoded(),
                    "AES");
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static byte[] decode(String word) {
        return Base64.getUrlDecoder().decode(word);
    }
}
