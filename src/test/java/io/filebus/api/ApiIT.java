package io.filebus.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Feed;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

/** Documents, errors and secrets over REST. */
class ApiIT {
    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Feed feed = new Feed(server);

    private static void assertProblem(Rest.Answer answer, int status, String field) {
        assertThat(answer.status()).as(answer.body()).isEqualTo(status);
        assertThat(answer.type()).startsWith("application/problem+json");
        assertThat(answer.json().getString("field", null)).isEqualTo(field);
    }

    @Test
    void needsTheToken() {
        assertProblem(new Rest(server.url(), null).get("/projects"), 401, null);
        assertProblem(new Rest(server.url(), "wrong").put("/connections/x", "{'type':'folder','path':'x'}"), 401, null);
        assertProblem(rest.get("/connections/x"), 404, null);
    }

    @Test
    void namesTheFieldAtFault() {
        assertProblem(
                rest.put(feed.path(""), "{'operators':[" + feed.input("'maks':'*'") + "]}"), 400, "operators[0].maks");
        assertProblem(
                rest.put(feed.path(""), "{'operators':[" + feed.input("'regex':'('") + "," + Feed.BUS + "]}"),
                400,
                "operators[0].regex");
        assertProblem(
                rest.put(
                        feed.path(""), "{'operators':[" + feed.input("") + "," + Feed.table("nowhere", "t", "") + "]}"),
                400,
                "operators[1].connection");
        assertProblem(
                rest.put(
                        feed.path(""),
                        "{'operators':[" + feed.input("") + "," + Feed.BUS
                                + "],'triggers':[{'type':'cron','expression':'61 * * * *'}]}"),
                400,
                "triggers[0].expression");
        assertProblem(rest.put("/connections/out", "{'type':'folder','path':'/etc'}"), 400, "path");
        assertProblem(rest.put("/connections/out", "{"), 400, "");
        assertProblem(rest.get("/runs?limit=-1"), 400, "limit");
        assertProblem(rest.get("/runs/999999999"), 404, null);
        assertProblem(rest.post("/files/1/withdraw?partial=perhaps", ""), 400, "partial");
    }

    @Test
    void refusesAMissingOrIllTypedParameter() {
        feed.save(
                "{'parameters':[{'name':'n','type':'Integer','required':true}],'operators':[{'name':'in','type':'inputParameters'},"
                        + Feed.BUS + "]}");

        assertProblem(rest.post(feed.path("/runs"), "{}"), 400, "parameters.n");
        assertProblem(rest.post(feed.path("/runs"), "{'parameters':{'n':'many'}}"), 400, "parameters.n");
        assertThat(feed.run("{'n':4}").getJsonObject("parameters").getInt("n")).isEqualTo(4);
        assertThat(feed.rows()).containsExactly("{'n':4}");
    }

    @Test
    void everySaveIsAVersionAndAStaleOneIsRefused() {
        feed.manual("'mask':'*.csv'").manual("'mask':'*.txt'");
        String first = rest.get(feed.path("/versions/1")).ok().body();

        assertThat(first).contains("*.csv");
        assertThat(rest.call("PUT", feed.path(""), first, "If-Match", "\"1\"").status())
                .isEqualTo(409);
        rest.call("PUT", feed.path(""), first, "If-Match", "\"2\"").ok();
        assertThat(feed.runWell().getInt("projectVersion")).isEqualTo(3);
    }

    @Test
    void aConnectionInUseCannotBeDeleted() {
        feed.manual("");
        assertThat(rest.delete("/connections/" + feed.name()).status()).isEqualTo(409);

        rest.delete(feed.path("")).ok();
        rest.delete("/connections/" + feed.name()).ok();

        assertThat(rest.get(feed.path("")).status()).isEqualTo(404);
    }

    @Test
    void aSecretIsNeitherReturnedNorStoredInTheClear() throws IOException {
        String path = "/connections/" + Server.unique("db");
        String url = "jdbc:h2:" + server.files().resolve(feed.name() + "-secret");
        String shown = rest.put(path, "{'type':'database','url':'" + url + "','user':'u','password':'tell-nobody'}")
                .ok()
                .body();
        assertThat(rest.post(path + "/test", "").json().getBoolean("ok")).isTrue();

        rest.put(path, shown).ok();
        assertThat(rest.post(path + "/test", "").json().getBoolean("ok"))
                .as("the password is kept")
                .isTrue();
        assertThat(rest.put(path, shown.replace(url, url + ";IFEXISTS=TRUE"))
                        .json()
                        .getString("field"))
                .as("but asked for with another address")
                .isEqualTo("password");

        rest.put(path, "{'type':'database','url':'jdbc:nothing://x/y?password=tell-nobody'}")
                .ok();
        assertThat(shown
                        + rest.get("/connections").body()
                        + rest.post(path + "/test", "").body()
                        + server.log())
                .doesNotContain("tell-nobody");
        assertThat(new String(
                        Files.readAllBytes(server.home().resolve("store/filebus.mv.db")), StandardCharsets.ISO_8859_1))
                .doesNotContain("tell-nobody");
    }
}
