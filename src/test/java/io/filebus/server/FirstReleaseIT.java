package io.filebus.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.folder.Digests;
import io.filebus.testing.Feed;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import io.filebus.testing.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Holds every later version to the store of the first release: its schema, documents, blocks, secrets and password
 * hashes. With {@code -Dfilebus.freeze} it first writes the fixture anew, which must never be done after that release.
 */
class FirstReleaseIT {
    private static final Path FIXTURE =
            Path.of("src/test/resources/first-release").toAbsolutePath();
    private static final Path BACKUP = FIXTURE.resolve("backup.zip");
    private static final Path SCHEMA = Path.of("src/main/resources/db/migration/V1__store.sql");
    private static final Path SCHEMA_DIGEST = FIXTURE.resolve("V1.sha256");
    private static final String KEY = "the first release's key";
    private static final List<String> TYPES =
            List.of("String", "Integer", "Decimal", "Double", "Boolean", "Date", "Time", "DateTime", "Instant", "Blob");
    private static final String FILE = String.join(",", TYPES) + "\n"
            + "żółć,-7,12.50,0.25,true,2026-02-28,08:30:00,2026-02-28T08:30:00.5,2026-02-28T07:30:00Z,AQID\n"
            + "empty,,,,,,,,,\n"
            + "bad,x,,,,,,,,\n";

    @BeforeAll
    static void freezeIfAsked() throws IOException {
        if (System.getProperty("filebus.freeze") == null) {
            return;
        }
        try (var server = new Server().set("SECRET_KEY", KEY).start()) {
            Rest rest = server.rest();
            rest.put("/connections/inbox", "{'type':'folder','path':'inbox'}").ok();
            rest.put(
                            "/connections/erp",
                            "{'type':'database','url':'jdbc:h2:mem:erp','user':'sa','password':'a secret'}")
                    .ok();
            String columns = TYPES.stream()
                    .map(type -> "{'name':'" + type + "','type':'" + type + "'}")
                    .collect(Collectors.joining(","));
            rest.put(
                            "/projects/types",
                            "{'operators':[{'name':'in','type':'inputFile','connection':'inbox','settleSeconds':0,'maxRejects':1,'columns':["
                                    + columns + "]}," + Feed.BUS + "]}")
                    .ok();
            dropAndRun(server);
            server.stop();
            Files.deleteIfExists(Files.createDirectories(FIXTURE).resolve(BACKUP));
            assertThat(server.command("backup", BACKUP.toString())).startsWith("0 ");
        }
        Files.writeString(SCHEMA_DIGEST, schemaDigest() + "\n");
    }

    private static String schemaDigest() throws IOException {
        return Digests.of(String.join("\n", Files.readAllLines(SCHEMA)));
    }

    private static void dropAndRun(Server server) throws IOException {
        Files.writeString(
                Files.createDirectories(server.files().resolve("inbox")).resolve("a.csv"), FILE);
        assertThat(server.rest().post("/projects/types/runs?wait=true", "").body())
                .contains("succeeded");
    }

    @Test
    void itsProjectsLedgerAndRowsAreWhole() throws IOException {
        assertThat(schemaDigest())
                .as("A released migration never changes. Add another.")
                .isEqualTo(Files.readString(SCHEMA_DIGEST).strip());
        try (var server = new Server().set("SECRET_KEY", KEY)) {
            assertThat(server.command("restore", BACKUP.toString())).startsWith("0 ");
            Rest rest = server.start().rest();
            dropAndRun(server);

            assertThat(rest.get("/projects/types/files").array())
                    .extracting(file -> file.getString("state"))
                    .containsExactly("skipped", "loaded");
            assertThat(rest.get("/projects/types/rows").lines())
                    .containsExactly(
                            "{'String':'żółć','Integer':-7,'Decimal':12.50,'Double':0.25,'Boolean':true,'Date':'2026-02-28',"
                                    + "'Time':'08:30:00','DateTime':'2026-02-28T08:30:00.5','Instant':'2026-02-28T07:30:00Z','Blob':'AQID'}",
                            "{'String':'empty','Integer':null,'Decimal':null,'Double':null,'Boolean':null,'Date':null,"
                                    + "'Time':null,'DateTime':null,'Instant':null,'Blob':null}");
            assertThat(rest.get("/runs/1/rows?origin=true").lines().getLast()).contains("a.csv");
            assertThat(rest.get("/runs/1/rejects").lines())
                    .singleElement()
                    .asString()
                    .contains("'line':4", "'raw':'x'");
            assertThat(rest.get("/runs/1").json().getInt("rowsRead")).isEqualTo(3);
            assertThat(rest.post("/connections/erp/test", "").json().getBoolean("ok"))
                    .isTrue();
            Session.of(server, "admin", Server.PASSWORD);
        }
    }
}
