package io.filebus.security;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Browser;
import io.filebus.testing.Feed;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import io.filebus.testing.Session;
import io.filebus.testing.User;
import jakarta.json.JsonObject;
import java.net.http.HttpClient;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

/** Users, their sessions and tokens, and the audit trail. */
class PeopleIT {
    private final Server server = Server.shared();
    private final Rest rest = server.rest();

    private List<String> deeds(String query) {
        return rest.get("/audit?" + query).array().stream()
                .map(entry ->
                        entry.getString("user") + " " + entry.getString("deed") + " " + entry.getString("subject"))
                .toList();
    }

    @Test
    void aDemotedOrRemovedUserLosesTheirRightsAtOnce() {
        User user = User.create(server, "administrator");
        Session session = Session.of(server, user.name().toUpperCase(Locale.ROOT), User.PASSWORD);
        assertThat(session.status("/users.xhtml")).isEqualTo(200);
        user.rest().get("/users").ok();

        rest.put(user.path("/role"), "{'role':'viewer'}").ok();
        assertThat(session.status("/users.xhtml")).isEqualTo(403);
        assertThat(session.status("/nodes.xhtml")).isEqualTo(200);
        assertThat(user.rest()
                        .put(user.path("/role"), "{'role':'administrator'}")
                        .status())
                .isEqualTo(403);

        rest.delete(user.path("")).ok();
        rest.post("/users", "{'name':'" + user.name() + "','role':'viewer','password':'a-namesake'}")
                .ok();
        assertThat(session.status("/nodes.xhtml")).isEqualTo(302);
        assertThat(user.rest().get("/projects").status()).isEqualTo(401);
        assertThat(deeds("text=" + user.name()))
                .containsSubsequence(
                        "api-token removed user " + user.name(), "api-token changed role to viewer " + user.name());
    }

    @Test
    void aNewPasswordEndsSessionsAndATokenCanBeRevoked() {
        User user = User.create(server, "viewer");
        Session session = Session.of(server, user.name(), User.PASSWORD);
        String current = User.PASSWORD.replace('\'', '`');
        assertThat(user.rest()
                        .put(user.path("/password"), "{'password':'long enough'}")
                        .status())
                .isEqualTo(403);
        assertThat(user.rest()
                        .put(user.path("/password"), "{'password':'long enough','current':'no'}")
                        .json()
                        .getString("field"))
                .isEqualTo("current");
        assertThat(user.rest()
                        .put(user.path("/password"), "{'password':'short','current':'" + current + "'}")
                        .json()
                        .getString("field"))
                .isEqualTo("password");
        user.rest()
                .put(user.path("/password"), "{'password':'żółć $ \\\\ ok','current':'" + current + "'}")
                .ok();
        assertThat(session.status("/nodes.xhtml")).isEqualTo(302);
        assertThat(session.logIn(user.name(), User.PASSWORD).body()).contains("is wrong");
        Session.of(server, user.name(), "żółć $ \\ ok");

        Rest.Answer listed = user.rest().get(user.path("/tokens"));
        assertThat(listed.body()).doesNotContain(user.rest().token());
        JsonObject token = listed.array().getFirst();
        assertThat(token.isNull("usedAt")).isFalse();
        User other = User.create(server, "operator");
        assertThat(other.rest().delete(other.path("/tokens/" + token.get("id"))).status())
                .isEqualTo(404);
        user.rest().delete(user.path("/tokens/" + token.get("id"))).ok();
        assertThat(user.rest().get("/projects").status()).isEqualTo(401);
    }

    @Test
    void guessingIsSlowedAndThenForgiven() {
        User user = User.create(server, "viewer");
        var session = new Session(server);
        Feed.soon().until(() -> session.logIn(user.name(), "a guess").body().contains("Too many"));
        Feed.soon().until(() -> session.logIn(user.name(), User.PASSWORD).statusCode() == 302);
        assertThat(deeds("user=" + user.name()))
                .startsWith(
                        user.name() + " logged in from 127.0.0.1",
                        user.name() + " gave a wrong password from 127.0.0.1");

        new Session(HttpClient.newHttpClient(), server.url(), "X-Forwarded-For", "192.0.2.1")
                .logIn("typed-in-the-wrong-field", "x");
        assertThat(deeds("limit=1")).containsExactly("(unknown) gave a wrong password from 127.0.0.1");
    }

    @Test
    void anAdministratorAddsAUserWhoMakesATokenAndChangesTheirPassword() {
        String name = Server.unique("ann");
        try (var admin = new Browser(server).logIn("/users.xhtml");
                var ann = new Browser(server)) {
            admin.press("New user").field("Name").fill(name);
            admin.field("Password").fill("short");
            admin.press("Save").sees("Expected 8 to").shoot("user-new");
            admin.field("Password").fill("first password");
            admin.press("Save").sees("Saved " + name);
            admin.press("Change " + name).field("Role").selectOption("OPERATOR");
            admin.press("Save").sees(name + " operator").shoot("users");

            ann.open("/account.xhtml").logIn(name, "first password");
            ann.field("What a new token is for").fill("<b>nightly</b>");
            ann.press("Create token").sees("<b>nightly</b>").shoot("account");
            var script = new Rest(server.url(), ann.page().locator("#issued").innerText());
            assertThat(script.get("/users/" + name).json().getString("role")).isEqualTo("operator");
            admin.follow(name).sees("<b>nightly</b>").press("Revoke").confirm().sees("There are none yet");
            assertThat(script.get("/projects").status()).isEqualTo(401);

            ann.field("Present password").fill("first password");
            ann.field("New password").fill("second password");
            ann.field("New password again").fill("second passwort");
            ann.press("Change password").sees("The two differ");
            ann.field("Present password").fill("first password");
            ann.field("New password").fill("second password");
            ann.field("New password again").fill("second password");
            ann.press("Change password").sees("your new password").logIn(name, "second password");
            ann.follow("Nodes").sees(":" + server.port()).shoot("nodes");

            admin.open("/users.xhtml").press("Remove " + name).confirm().sees("Removed " + name);
            admin.follow("Audit trail").field("User").fill(name);
            admin.press("Search").sees("created token <b>nightly</b>").shoot("audit");
        }
    }
}
