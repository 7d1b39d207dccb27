package io.filebus.home;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PasswordsTest {
    @Test
    void aHashIsSlowAndMatchesOnlyItsPassword() {
        String hash = Passwords.hash("żółć");
        assertThat(hash).startsWith("210000.");
        assertThat(Passwords.matches("żółć", hash)).isTrue();
        assertThat(Passwords.matches("zolc", hash)).isFalse();
    }
}
