package io.filebus.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.filebus.project.Connection;
import io.filebus.project.InvalidException;
import io.filebus.project.Sftp;
import org.junit.jupiter.api.Test;

class KeptSecretsTest {
    private static Connection sftp(String path, String host, String hostKey, String password) {
        return new Connection.Folder(path, null, new Sftp(host, null, "feeds", hostKey, password, null, null));
    }

    private static void assertAsks(String field, Connection given, Connection stored) {
        assertThatThrownBy(() -> KeptSecrets.fill(given, stored))
                .isInstanceOfSatisfying(
                        InvalidException.class,
                        e -> assertThat(e.problems().getFirst().field()).isEqualTo(field));
    }

    @Test
    void keepsASecretThatGoesToTheSameAccount() {
        assertThat(KeptSecrets.fill(sftp("out", "a", "key", null), sftp("in", "a", null, "secret")))
                .isEqualTo(sftp("out", "a", "key", "secret"));
        var inUrl = new Connection.Database("jdbc:a://b?password=secret", null, null);
        assertThat(KeptSecrets.fill(inUrl.withoutSecrets(), inUrl)).isEqualTo(inUrl);
    }

    @Test
    void keepsEachSecretThatIsNotTypedAndRemovesAnEmptyOne() {
        Connection stored = login("old", "key", "phrase");
        assertThat(KeptSecrets.fill(login("new", null, null), stored)).isEqualTo(login("new", "key", "phrase"));
        assertThat(KeptSecrets.fill(login(null, "new", null), stored)).isEqualTo(login("old", "new", "phrase"));
        assertThat(KeptSecrets.fill(login(null, null, "new"), stored)).isEqualTo(login("old", "key", "new"));
        assertThat(KeptSecrets.fill(login(null, "", null), stored)).isEqualTo(login("old", null, null));

        String url = "tcp://a?keyStorePassword=%s&trustStorePassword=%s";
        assertThat(KeptSecrets.fill(
                        new Connection.Queue(url.formatted("new", "***"), "ann", null),
                        new Connection.Queue(url.formatted("one", "two"), "ann", "three")))
                .isEqualTo(new Connection.Queue(url.formatted("new", "two"), "ann", "three"));
    }

    private static Connection login(String password, String key, String passphrase) {
        return new Connection.Folder("in", null, new Sftp("a", null, "feeds", "pin", password, key, passphrase));
    }

    @Test
    void asksAgainForOneThatWouldGoElsewhere() {
        Connection stored = sftp("in", "a", "key", "secret");
        assertAsks("sftp.password", sftp("in", "b", "key", null), stored);
        assertAsks("sftp.password", sftp("in", "a", "other", null), stored);
        assertAsks("sftp.password", sftp("in", "a", null, null), stored);
        assertAsks(
                "sftp.privateKey",
                sftp("in", "b", null, null),
                new Connection.Folder("in", null, new Sftp("a", null, "feeds", null, null, "text", null)));
        assertAsks(
                "password",
                new Connection.Database("jdbc:a", "bo", null),
                new Connection.Database("jdbc:a", "ann", "secret"));
        assertAsks(
                "password",
                new Connection.Queue("tcp://b", "ann", null),
                new Connection.Queue("tcp://a", "ann", "secret"));
    }

    @Test
    void asksForNoneThatWasNotThereOrHasBeenReplaced() {
        assertThat(KeptSecrets.fill(sftp("in", "b", null, "typed"), login("old", "key", "phrase")))
                .isEqualTo(sftp("in", "b", null, "typed"));
        var moved = new Connection.Database("jdbc:b", "ann", null);
        assertThat(KeptSecrets.fill(moved, new Connection.Database("jdbc:a", "ann", "")))
                .isEqualTo(moved);
    }

    @Test
    void threeStarsKeepASecret() {
        var stored = new Connection.Database("jdbc:a", "ann", "secret");
        assertThat(KeptSecrets.fill(new Connection.Database("jdbc:a", "ann", "***"), stored))
                .isEqualTo(stored);
        assertAsks("password", new Connection.Database("jdbc:b", "ann", "***"), stored);
        assertThat(KeptSecrets.fill(login("***", "***", "***"), login("old", "key", "phrase")))
                .isEqualTo(login("old", "key", "phrase"));
    }

    @Test
    void anotherHiddenOptionIsAnotherAddress() {
        String url = "jdbc:sqlserver://h;keyStoreSecret=%s;%s";
        var stored = new Connection.Database(url.formatted("one", "odd=1"), "ann", "secret");
        for (String option : new String[] {"***", "odd=1"}) {
            assertThat(KeptSecrets.fill(new Connection.Database(url.formatted("***", option), "ann", null), stored))
                    .isEqualTo(stored);
        }
        for (String option : new String[] {"odd=2", "failoverPartner=other"}) {
            assertAsks("password", new Connection.Database(url.formatted("***", option), "ann", null), stored);
        }
    }

    @Test
    void onlyALoginInTheUrlReplacesTheStoredPassword() {
        var stored = new Connection.Database("jdbc:a://h/db", "ann", "secret");
        assertAsks("password", new Connection.Database("jdbc:a://h/db?sslpassword=x", "ann", null), stored);
        for (String url : new String[] {"jdbc:a://h/db?password=x", "jdbc:a://ann:x@h/db"}) {
            var given = new Connection.Database(url, "ann", null);
            assertThat(KeptSecrets.fill(given, stored)).isEqualTo(given);
        }
    }
}
