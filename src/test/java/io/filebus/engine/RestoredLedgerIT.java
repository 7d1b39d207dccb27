package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A restored ledger lacks the loads after its backup, but the target's {@code filebus_load} has them. */
class RestoredLedgerIT {
    @TempDir
    Path folder;

    @Test
    void aFileThatLoadedAfterTheBackupIsHeldAndANewOneLoads() throws Exception {
        Database target = Postgres.shared().database();
        String roots =
                Files.createDirectories(folder.resolve("files")).toRealPath().toString();
        Path archive = folder.resolve("backup.zip");
        try (var lost = new Server().set("FILE_ROOTS", roots).start();
                var restored = new Server().set("FILE_ROOTS", roots)) {
            var feed = new Feed(lost);
            feed.manual(
                    Feed.COLUMNS + ",'maxRejects':1,'afterRead':{'action':'none'}",
                    Feed.table(lost.rest().connect(target), "stock", ""));
            feed.drop("before.csv", "id,qty\n1,1\n");
            feed.drop("growing.csv", "id,qty\n4,4\n");
            feed.drop("fixed.csv", "id,qty\n6,x\n");
            String run = "/runs/" + feed.runWell().getInt("id");
            String correction = "{'rejects':[{'id':"
                    + lost.rest().get(run + "/rejects").objects().getFirst().getInt("id") + ",'row':{'qty':'6'}}]}";
            backUp(lost, archive);
            feed.drop("after.csv", "id,qty\n2,2\n");
            feed.append("growing.csv", "5,5\n");
            feed.runWell();
            lost.rest().post(run + "/replay?wait=true", correction).ok();
            lost.kill();
            feed.drop("new.csv", "id,qty\n3,3\n");

            restored.set("SECRET_KEY", Files.readString(lost.home().resolve("keys/secret")));
            assertThat(restored.command("restore", archive.toString())).startsWith("0 Restored");
            Rest rest = restored.start().rest();
            rest.post(feed.path("/runs?wait=true"), "").ok();

            assertThat(rest.get(feed.path("/files")).array())
                    .extracting(file -> file.getString("name") + " " + file.getString("state"))
                    .containsExactlyInAnyOrder(
                            "before.csv loaded",
                            "fixed.csv loaded",
                            "growing.csv loaded",
                            "growing.csv held",
                            "after.csv held",
                            "new.csv loaded");
            assertThat(rest.get(feed.path("/files")).array())
                    .filteredOn(file -> file.getString("state").equals("held"))
                    .allMatch(file -> file.getString("reason").contains("restored from a backup"));
            assertThat(rest.post(run + "/replay?wait=true", correction).body()).contains("restored from a backup");
            assertThat(target.rows("select id from stock order by id")).containsExactly("1", "2", "3", "4", "5", "6");
        }
    }

    private static void backUp(Server server, Path archive) throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(URI.create(server.url() + "/api/backup"))
                .header("Authorization", "Bearer " + Server.TOKEN)
                .build();
        try (var http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            assertThat(http.send(request, HttpResponse.BodyHandlers.ofFile(archive))
                            .statusCode())
                    .isEqualTo(200);
        }
    }
}
