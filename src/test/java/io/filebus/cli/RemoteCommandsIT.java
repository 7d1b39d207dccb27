package io.filebus.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import io.filebus.testing.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code run}, {@code export} and {@code import}, against a server. */
class RemoteCommandsIT {
    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Shell shell = new Shell(server);
    private final Feed feed = new Feed(server);

    @TempDir
    Path folder;

    @Test
    void runTellsItsOutcomeByItsStatus() {
        feed.save("{'parameters':[{'name':'ids','type':'ArrayInteger','required':true}],'operators':["
                + feed.input(Feed.COLUMNS + ",'maxRejects':1") + "," + Feed.BUS + "]}");

        feed.drop("good.csv", "id,qty\n1,1\n");
        Shell.Result good = shell.run("run", feed.name(), "ids=[1,2]");
        assertThat(good.status()).as(good.err()).isZero();
        assertThat(good.out()).hasLineCount(1).contains("\"status\":\"succeeded\"", "\"ids\":[1,2]", "good.csv");

        feed.drop("some.csv", "id,qty\n2,2\n3,x\n");
        assertThat(shell.run("run", feed.name(), "ids=[]").status()).isEqualTo(3);
        feed.drop("bad.csv", "id,qty\n4,x\n5,x\n");
        fails(shell.run("run", feed.name(), "ids=[]"), 1, "bad.csv was refused");

        fails(shell.run("run", feed.name()), 2, "parameters.ids: is required");
        fails(shell.run("run", "no such/project"), 2, "");
        fails(shell.run("run", feed.name(), "--url", "http://127.0.0.1:" + Server.freePort()), 4, "No server answers");
        fails(shell.set("API_TOKEN", "wrong").run("run", feed.name()), 4, "does not accept the token");
    }

    private static void fails(Shell.Result result, int status, String message) {
        assertThat(result.status()).as(result.err()).isEqualTo(status);
        assertThat(result.err()).contains(message).hasLineCount(1);
    }

    @Test
    void whatIsExportedComesBackUnchangedAndHoldsNoSecret() throws IOException {
        String db = rest.connect(new Database(
                "", "jdbc:h2:" + Server.shared().files().resolve(feed.name() + "-db"), "loader", "s3cret"));
        feed.manual(Feed.COLUMNS, Feed.table(db, "stock", ""));
        feed.drop("a.csv", "id,qty\n1,1\n");
        feed.runWell();
        Path git = folder.resolve("git");
        Path project = git.resolve("projects/" + feed.name() + ".json");
        Path connection = git.resolve("connections/" + db + ".json");

        assertThat(shell.run("export", git, feed.name()).out()).hasLineCount(3);
        assertThat(connection)
                .content()
                .contains("\n    \"user\": \"loader\"\n")
                .doesNotContain("s3cret", "version");
        assertThat(shell.run("import", git).out().lines())
                .hasSize(3)
                .allMatch(line -> line.endsWith(": unchanged, version 1"));
        assertThat(rest.post("/connections/" + db + "/test", "").json().getBoolean("ok"))
                .isTrue();

        // Under new names, as on another server: the connection must be there before the project.
        String copy = db + "-copy";
        Files.move(connection, connection.resolveSibling(copy + ".json"));
        Files.writeString(project, Files.readString(project).replace("\"" + db + "\"", "\"" + copy + "\""));
        Shell.Result moved = shell.run("import", git);
        assertThat(moved.out())
                .contains("connection " + copy + ": created", "project " + feed.name() + ": updated, version 2");
        assertThat(moved.err()).contains("no password", "FILEBUS_PASSWORD_" + db.toUpperCase(Locale.ROOT) + "_COPY");

        shell.set("PASSWORD_" + db.toUpperCase(Locale.ROOT) + "_COPY", "s3cret");
        assertThat(shell.run("import", git).out()).contains(copy + ": updated, version 2");
        assertThat(rest.post("/connections/" + copy + "/test", "").json().getBoolean("ok"))
                .isTrue();

        Files.writeString(project, Files.readString(project).replace("\"from\": \"in\"", "\"from\": \"nowhere\""));
        Shell.Result refused = shell.run("import", git);
        fails(refused, 1, project + ": operators[1].from");
        assertThat(refused.out()).contains(copy + ": unchanged, version 2");
    }
}
