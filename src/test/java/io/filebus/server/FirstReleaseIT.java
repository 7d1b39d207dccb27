package io.filebus.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import io.filebus.testing.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Holds every later version to what the first release stored: its documents, blocks, secrets and password hashes. */
class FirstReleaseIT {
    private static final Path BACKUP =
            Path.of("src/test/resources/first-release/backup.zip").toAbsolutePath();
    private static final String KEY = "the first release's key";
    private static final String FILE = """
            String,Integer,Decimal,Double,Boolean,Date,Time,DateTime,Instant,Blob
            żółć,-7,12.50,0.25,true,2026-02-28,08:30:00,2026-02-28T08:30:00.5,2026-02-28T07:30:00Z,AQID
            empty,,,,,,,,,
            bad,x,,,,,,,,
            """;

    private static void dropAndRun(Server server) throws IOException {
        Files.writeString(
                Files.createDirectories(server.files().resolve("inbox")).resolve("a.csv"), FILE);
        assertThat(server.rest().post("/projects/types/runs?wait=true", "").body())
                .contains("succeeded");
    }

    @Test
    void itsProjectsLedgerAndRowsAreWhole() throws IOException {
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
