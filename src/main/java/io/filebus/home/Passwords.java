package io.filebus.home;

import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** Salted, slow hashes of passwords: {@code iterations.salt.hash}, by PBKDF2 with HMAC-SHA-512. */
public final class Passwords {
    /** The servers of the tests, which log in hundreds of times, lower it. A hash carries its own. */
    private static final int ITERATIONS = Integer.getInteger("filebus.passwordIterations", 210_000);

    private static final int BITS = 256;

    private Passwords() {}

    public static String hash(String password) {
        return hash(password, ITERATIONS, Home.randomWord(16));
    }

    public static boolean matches(String password, String hash) {
        String[] parts = hash.split("\\.", -1);
        return MessageDigest.isEqual(bytes(hash), bytes(hash(password, Integer.parseInt(parts[0]), parts[1])));
    }

    private static String hash(String password, int iterations, String salt) {
        try {
            byte[] hash = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA512")
                    .generateSecret(new PBEKeySpec(password.toCharArray(), bytes(salt), iterations, BITS))
                    .getEncoded();
            return iterations + "." + salt + "." + HexFormat.of().formatHex(hash);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
