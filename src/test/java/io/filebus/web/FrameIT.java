package io.filebus.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.RequestOptions;
import io.filebus.testing.Browser;
import io.filebus.testing.Feed;
import io.filebus.testing.Server;
import io.filebus.testing.User;
import org.junit.jupiter.api.Test;

/** The login, the guards and the error pages. */
class FrameIT {
    private final Server server = Server.shared();

    @Test
    void aVisitorLogsInAndComesBackToTheirPage() {
        try (var browser = new Browser(server).open("/runs.xhtml?status=failed")) {
            var page = browser.page();
            browser.shoot("login").logIn("admin", "a wrong password");
            assertThat(page.getByRole(AriaRole.ALERT)).isVisible();
            assertThat((String) page.evaluate("document.cookie")).contains("zone=Europe/Warsaw");
            browser.logIn("admin", Server.PASSWORD);
            assertThat(page).hasURL(server.url() + "/runs.xhtml?status=failed");

            page.context().clearCookies();
            assertThat(browser.field("Password")).isVisible();
            browser.logIn("admin", Server.PASSWORD);
            assertThat(page).hasURL(server.url() + "/runs.xhtml?status=failed");

            browser.press("Switch between light and dark").follow("Projects");
            assertThat(page.locator("html")).hasCSS("color-scheme", "dark");
            browser.press("Switch between light and dark");

            assertThat(page.navigate("/run.xhtml?id=987654321").status()).isEqualTo(404);
            browser.sees("There is no run 987654321").shoot("not-found");
            assertThat(page.navigate("/nothing").status()).isEqualTo(404);
            assertThat(page.navigate("/nothing.xhtml").status()).isEqualTo(404);
            browser.sees("There is no such page.").excuse("404");
            assertThat(page.navigate("/").headers().get("content-security-policy"))
                    .contains("default-src 'self'", "script-src 'self' 'nonce-");

            browser.press("admin");
            page.getByText("Log out").click();
            assertThat(browser.field("Password")).isVisible();
            browser.open("/login.xhtml?next=//elsewhere.invalid/").logIn("admin", Server.PASSWORD);
            assertThat(page).hasURL(server.url() + "/");
        }
    }

    @Test
    void controlsAreOfferedOnlyToRolesThatMayUseThem() {
        var feed = new Feed(server).manual("");
        feed.drop("a.csv", "id\n1\n");
        feed.runWell();
        var user = User.create(server, "viewer");
        String project = "/project.xhtml?name=" + feed.name();
        String file = "/file.xhtml?id=" + feed.file("a.csv").get("id");
        try (var browser = new Browser(server).open(project).logIn(user.name(), User.PASSWORD)) {
            Locator actions = browser.page().locator(".actions");
            assertThat(actions.locator(":is(a, button):visible")).hasText(new String[] {"More"});
            browser.open(file).sees("1 row stored");
            assertThat(actions.locator("button")).hasCount(0);
            browser.open("/start.xhtml?project=" + feed.name())
                    .sees("This needs the role operator.")
                    .excuse("403");
        }
        try (var browser = new Browser(server)
                .open(project)
                .logIn(User.create(server, "operator").name(), User.PASSWORD)) {
            assertThat(browser.page().locator(".actions :is(a, button):visible"))
                    .hasText(new String[] {"More", "Run"});
            assertThat(browser.open(file).button("Withdraw")).isVisible();
        }
    }

    @Test
    void aFormCountsOnlyWithAViewThatThisSessionWasGiven() {
        String name = Server.unique("forged");
        try (var browser = new Browser(server).logIn("/connection.xhtml")) {
            var page = browser.page();
            browser.field("Name").fill(name);
            browser.field("Path").fill(name);
            page.evaluate("document.querySelectorAll('[name$=ViewState]').forEach(state => state.value = '1:1')");
            browser.button("Save").click();
            assertThat(browser.field("Name")).isEmpty();
            assertThat(server.rest().get("/connections/" + name).status()).isEqualTo(404);

            var foreign = RequestOptions.create().setHeader("Origin", "http://elsewhere.invalid");
            assertThat(page.request().post("/login.xhtml", foreign).status()).isEqualTo(403);
        }
    }
}
