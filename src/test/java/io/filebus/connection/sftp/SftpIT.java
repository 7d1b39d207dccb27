package io.filebus.connection.sftp;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Browser;
import io.filebus.testing.Feed;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import io.filebus.testing.SftpServer;
import jakarta.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyEncryptionContext;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A folder on an SFTP server works as a local one does. */
class SftpIT {
    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Feed feed = new Feed(server);
    private final SftpServer sftp = new SftpServer(server.files());
    private final String connection = "/connections/" + feed.name();

    @BeforeEach
    void moveTheFeedToSftp() {
        rest.put(connection, sftp.connection(feed.name())).ok();
    }

    @AfterEach
    void stop() throws IOException {
        rest.delete(feed.path(""));
        sftp.close();
    }

    private String trial(String account) {
        rest.put(connection, sftp.connection(feed.name(), account)).ok();
        return rest.post(connection + "/test", "").json().getString("message");
    }

    @Test
    void nothingLogsInUntilTheHostKeyIsPinnedAndNoSecretComesBack() throws Exception {
        String password = "'password':'" + SftpServer.PASSWORD + "'";
        String pin = ",'hostKey':'" + sftp.fingerprint() + "'";
        assertThat(trial(password)).contains(sftp.fingerprint(), "set it as the connection's hostKey");
        assertThat(trial(password + ",'hostKey':'SHA256:" + "A".repeat(43) + "'"))
                .contains(sftp.fingerprint(), "not the pinned one");
        assertThat(sftp.passwords).hasValue(0);

        assertThat(trial("'password':'wrong'" + pin)).contains("did not accept");
        int tried = sftp.passwords.get();
        assertThat(feed.manual("").run().getString("error")).contains("did not accept");
        assertThat(sftp.passwords)
                .as("a refused password is not tried again at once")
                .hasValue(tried);
        assertThat(trial(password + pin)).contains("can be read");
        assertThat(rest.get(connection).body()).doesNotContain(SftpServer.PASSWORD);

        var lock = new OpenSSHKeyEncryptionContext();
        lock.setPassword("phr4se");
        lock.setCipherType("256");
        var file = new ByteArrayOutputStream();
        OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(sftp.userKey, "", lock, file);
        String key = "'privateKey':'" + file.toString(StandardCharsets.US_ASCII).replace("\n", "\\n") + "'";
        assertThat(rest.put(connection, sftp.connection("", key + ",'passphrase':'wrong'"))
                        .json()
                        .getString("field"))
                .isEqualTo("sftp.privateKey");
        assertThat(trial(key + ",'passphrase':'phr4se','password':''" + pin)).contains("can be read");
        assertThat(trial("'password':'wrong'" + pin)).as("the key is kept").contains("can be read");
        try (var browser = new Browser(server).logIn("/connection.xhtml?name=" + feed.name())) {
            browser.field("Remove the stored key").check();
            browser.press("Test").sees("did not accept").shoot("connection-sftp-secrets");
        }
        assertThat(rest.get("/connections").body() + server.log())
                .doesNotContain("PRIVATE KEY", "phr4se", SftpServer.PASSWORD);
    }

    @Test
    void aLargeFileThatIsCutOffWaitsAndLoadsWhenItIsCompletedInTheArchive() {
        feed.drop("a.csv", "id,qty\n" + "1,1\n".repeat(40_000) + "2,1");
        int run = feed.manual(Feed.COLUMNS + ",'settleSeconds':1").start();
        Feed.soon().until(() -> feed.file("a.csv").getString("reason", "").contains("no line end"));
        assertThat(feed.outcome(run)).isEqualTo("succeeded");

        feed.append("processed/a.csv", "00\n");

        Feed.soon().until(() -> feed.ledger().size() == 2);
        feed.awaitFile("a.csv", "loaded");
        assertThat(feed.rows()).hasSize(40_001).endsWith("{'id':2,'qty':100}");
    }

    @Test
    void filesOfEveryKindAreLoadedPutAwayAndWrittenInOneSession() throws IOException {
        var zip = new ByteArrayOutputStream();
        try (var out = new ZipOutputStream(zip)) {
            out.putNextEntry(new ZipEntry("inner.csv"));
            out.write("id,qty\n2,2\n".getBytes(StandardCharsets.UTF_8));
        }
        feed.drop("processed/a.csv", "an earlier file of the name");
        feed.drop("a.csv", "id,qty\n1,1\n");
        feed.drop("b.zip", zip.toByteArray(), Instant.now());
        feed.drop("Żółw.csv", "id,qty\n3,x\n");
        feed.save(
                "{'enabled':true,'triggers':[{'type':'file','pollSeconds':1}],'operators':[" + feed.input(Feed.COLUMNS)
                        + "," + Feed.BUS + ",{'name':'copy','type':'outputFile','from':'in','connection':'"
                        + feed.name() + "','folder':'out/new','fileName':'${name}.xlsx'}]}");

        feed.awaitTree(
                "processed/a.csv",
                "processed/a-1.csv",
                "processed/b.zip",
                "failed/Żółw.csv",
                "failed/Żółw.csv.reason.txt",
                "out/new/a.xlsx",
                "out/new/b.xlsx");
        assertThat(feed.ids()).containsExactly(1, 2);
        assertThat(sftp.forced)
                .as("the output files, before they got their names")
                .filteredOn(name -> name.endsWith(".part"))
                .hasSize(2);

        feed.manual("'folder':'out/new','afterRead':{'action':'delete','holdSeconds':1}," + Feed.COLUMNS
                        + ",'format':{'type':'xlsx'}")
                .runWell();
        assertThat(feed.ids()).containsExactly(1, 2, 1, 2);
        feed.awaitTree(
                "processed/a.csv",
                "processed/a-1.csv",
                "processed/b.zip",
                "failed/Żółw.csv",
                "failed/Żółw.csv.reason.txt");

        feed.drop("note.txt", "whole");
        feed.manual("'format':{'type':'text'}").runWell();
        assertThat(feed.rows().getLast()).contains("'textData':'whole'", "'createdAt':'2");
        assertThat(sftp.passwords).hasValue(1);
        assertThat(sftp.opened)
                .as("each file is fetched once")
                .containsOnlyOnce("a.csv", "b.zip", "a.xlsx", "note.txt");
        try (Stream<Path> scratch = Files.list(server.home().resolve("work/scratch"))) {
            assertThat(scratch).noneMatch(file -> file.getFileName().toString().startsWith("sftp"));
        }
    }

    @Test
    void aListingCostsNoRoundTripForEachFile() {
        IntStream.range(0, 500).forEach(n -> feed.drop(n + ".csv", "id\n"));
        feed.save("{'operators':[{'name':'in','type':'inputFolder','connection':'" + feed.name() + "'}," + Feed.BUS
                + "]}");

        feed.runWell();

        assertThat(feed.rows()).hasSize(500).allMatch(row -> row.contains("'size':3"));
        assertThat(rest.get("/catalog/connections/" + feed.name() + "?limit=500")
                        .json()
                        .getJsonArray("entries"))
                .hasSize(500);
        assertThat(sftp.requests).hasValueLessThan(50);
    }

    @Test
    void theCatalogDetectsAFileOnTheServer() {
        feed.drop("in/a.csv", "id;price\n1;2,50\n");
        String sample = "{'connection':'" + feed.name() + "','file':'in/a.csv'}";

        assertThat(rest.post("/catalog/detect", sample)
                        .ok()
                        .json()
                        .getJsonObject("format")
                        .getString("delimiter"))
                .isEqualTo(";");
        assertThat(rest.post("/catalog/preview", sample).ok().body()).contains("2.50");
    }

    @Test
    void nothingOutsideTheConnectionsPathIsRead() throws IOException {
        var other = new Feed(server);
        Files.createSymbolicLink(
                feed.folder().resolve("link.csv"), feed.folder().relativize(other.drop("a.csv", "id,qty\n1,1\n")));
        feed.manual("'recognition':'parameter'");

        for (String path : List.of("../" + other.name() + "/a.csv", "/" + other.name() + "/a.csv")) {
            assertThat(feed.run("{'in.path':'" + path + "'}").getString("error"))
                    .contains("outside the connection's folder");
        }
        assertThat(feed.run("{'in.path':'link.csv'}").getString("error")).contains("is a link");
        assertThat(feed.rows()).isEmpty();
    }

    @Test
    void aConnectionThatDropsAtAnyReadIsARetry() throws IOException {
        var zip = new ByteArrayOutputStream();
        try (var out = new ZipOutputStream(zip)) {
            out.setLevel(0);
            out.putNextEntry(new ZipEntry("inner.csv"));
            out.write(IntStream.range(0, 20_000)
                    .mapToObj(id -> id + ",1000000000000000\n")
                    .collect(Collectors.joining("", "id,qty\n", ""))
                    .getBytes(StandardCharsets.UTF_8));
        }
        feed.drop("a.zip", zip.toByteArray(), Instant.now());
        feed.manual(Feed.COLUMNS);

        int drops = 0;
        for (int read = 1; !feed.file("a.zip").getString("state", "").equals("loaded"); read += 1 + read / 4) {
            sftp.readsLeft.set(read);
            JsonObject run = feed.run();
            if (run.getString("status").equals("failed")) {
                drops++;
                assertThat(run.getString("error")).contains("The connection to sftp://feeds@127.0.0.1");
                assertThat(feed.file("a.zip").getString("state")).isEqualTo("waiting");
                assertThat(feed.rows()).isEmpty();
            }
        }

        assertThat(drops).isGreaterThan(5);
        assertThat(feed.ids()).isEqualTo(IntStream.range(0, 20_000).boxed().toList());
        feed.awaitTree("processed/a.zip");
    }
}
