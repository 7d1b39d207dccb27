package io.filebus.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.FilePayload;
import io.filebus.testing.Browser;
import io.filebus.testing.Feed;
import io.filebus.testing.Server;
import io.filebus.testing.SftpServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Connections and projects, managed by clicking. */
class ProjectsIT {
    private final Server server = Server.shared();

    private static FilePayload file(String name, String content) {
        return new FilePayload(name, "text/plain", content.getBytes(StandardCharsets.UTF_8));
    }

    private static Locator errorOf(Browser browser, String label) {
        return browser.field(label)
                .locator("xpath=ancestor::div[contains(concat(@class, ' '), 'field ')][1]")
                .locator(".ui-message");
    }

    private static void choose(Browser browser, String item) {
        browser.press("More").page().locator(".ui-menu:visible").getByText(item).click();
    }

    @Test
    void connectionsAreAddedTestedAndDeleted() {
        String name = Server.unique("erp");
        var used = new Feed(server).manual("");
        try (var browser = new Browser(server).logIn("/connections.xhtml")) {
            browser.follow("New connection").field("Name").fill(used.name());
            browser.field("Path")
                    .fill(server.home().getParent().resolve("outside").toString());
            browser.press("Save");
            assertThat(errorOf(browser, "Name")).containsText("already");
            browser.field("Name").fill(name);
            browser.press("Save");
            assertThat(errorOf(browser, "Path")).containsText("outside");
            browser.shoot("connection").follow("Database").field("Name").fill(name);
            browser.field("URL").fill("postgres://erp");
            browser.press("Test");
            assertThat(errorOf(browser, "URL")).containsText("JDBC URL");
            browser.field("URL").fill("jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1");
            browser.field("User").fill("loader");
            browser.field("Password").fill("a secret");
            browser.press("Test")
                    .sees("Connected to H2")
                    .shoot("connection-database")
                    .press("Save")
                    .sees("Saved " + name);

            Locator row = browser.page().locator("tr:has(strong:text-is('" + name + "'))");
            row.getByText("Edit").click();
            assertThat(browser.field("User")).hasValue("loader");
            assertThat(browser.page().content()).doesNotContain("a secret");
            browser.field("User").fill("other");
            browser.press("Save");
            assertThat(errorOf(browser, "Password")).containsText("Give it again");
            browser.field("User").fill("loader");
            browser.press("Save");
            assertThat(row.getByText("Catalog")).hasCount(0);
            row.getByText("Test").click();
            assertThat(row).containsText("Connected to H2");
            browser.shoot("connections");

            row.getByText("Delete").click();
            browser.confirm().sees("Deleted " + name);
            browser.page()
                    .locator("tr:has(strong:text-is('" + used.name() + "'))")
                    .getByText("Delete")
                    .click();
            browser.confirm().sees("is used by " + used.name()).shoot("conflict");
        }
    }

    @Test
    void anSftpFolderIsPinnedAndKeepsItsPassword(@TempDir Path root) throws IOException {
        String name = Server.unique("sftp");
        Files.createDirectory(root.resolve("in"));
        try (var sftp = new SftpServer(root);
                var browser = new Browser(server).logIn("/connection.xhtml?kind=sftp")) {
            browser.field("Name").fill(name);
            browser.field("Path").fill("/");
            browser.press("Save");
            assertThat(errorOf(browser, "Host")).containsText("required");
            browser.field("Host").fill("127.0.0.1");
            browser.field("Port").fill(Integer.toString(sftp.port()));
            browser.field("User").fill("feeds");
            browser.field("Password").fill(SftpServer.PASSWORD);
            browser.press("Test")
                    .sees(sftp.fingerprint())
                    .shoot("connection-sftp")
                    .press("Save")
                    .sees("Saved " + name);

            browser.open("/connection.xhtml?name=" + name).field("Host key").fill(sftp.fingerprint());
            browser.field("Path").fill("/in");
            browser.press("Test").sees("can be read").field("User").fill("other");
            browser.press("Save");
            assertThat(errorOf(browser, "Password")).containsText("Give it again");
        }
        server.rest().delete("/connections/" + name).ok();
    }

    @Test
    void theStartFormTakesEachTypeAndAFile() {
        var feed = new Feed(server);
        feed.save("""
                {'parameters':[
                  {'name':'site','type':'String','default':'WAW','description':'Plant code'},
                  {'name':'limit','type':'Integer','required':true}, {'name':'rate','type':'Decimal'},
                  {'name':'since','type':'DateTime'}, {'name':'trial','type':'Boolean'},
                  {'name':'ids','type':'ArrayInteger'}, {'name':'logo','type':'Blob'},
                  {'name':'until','type':'DateTime'}, {'name':'names','type':'ArrayString'}],
                 'operators':[%s,%s]}""".formatted(feed.input("'recognition':'parameter'"), Feed.BUS));
        try (var browser = new Browser(server).logIn("/project.xhtml?name=" + feed.name())) {
            browser.follow("Run").field("rate").fill("much");
            browser.press("Start");
            assertThat(errorOf(browser, "limit")).containsText("required");
            assertThat(errorOf(browser, "rate")).containsText("much");
            browser.shoot("start").field("limit").fill("9007199254740993");
            browser.field("rate").fill("0.10");
            browser.press("Start");
            assertThat(errorOf(browser, "in.path")).containsText("required");
            browser.field("Or upload a file").setInputFiles(file("by hand.csv", "id,qty\n7,1\n"));
            browser.field("since").fill("2026-03-01");
            browser.field("Time of since").fill("07:30");
            browser.field("until").fill("2026-03-02");
            browser.field("names").fill("[\"a\", \"b\"]");
            browser.field("trial").selectOption("true");
            browser.field("ids").fill("2\n3\n");
            browser.field("logo").setInputFiles(file("logo.bin", "abc"));
            browser.press("Start").sees("by hand.csv:2").shoot("run-parameters");

            assertThat(feed.runs().getFirst().get("startParameters").toString().replace('"', '\''))
                    .contains(
                            "'site':'WAW'",
                            "'limit':9007199254740993",
                            "'rate':0.10",
                            "'since':'2026-03-01T07:30:00'",
                            "'until':'2026-03-02T00:00:00'",
                            "'names':['a','b']",
                            "'trial':true",
                            "'ids':[2,3]",
                            "'logo':'YWJj'");
            feed.awaitTree("processed/by hand.csv");

            browser.open("/start.xhtml?project=" + feed.name()).field("limit").fill("1");
            browser.field("Or upload a file").setInputFiles(file("again.csv", "id,qty\n7,1\n"));
            browser.press("Start");
            assertThat(errorOf(browser, "in.path")).containsText("the same bytes, as by hand.csv");
            assertThat(feed.tree()).containsExactly("processed/by hand.csv");
            browser.field("Load anyway if the file's bytes were loaded before").check();
            browser.press("Start").sees("again.csv:2");
        }
    }

    @Test
    void aProjectIsCopiedRestoredExportedImportedAndDeleted() throws IOException {
        var feed = new Feed(server).watched("'mask':'*.old'").watched("'mask':'*.new'");
        String copy = Server.unique("copy");
        try (var browser = new Browser(server).logIn("/projects.xhtml")) {
            var page = browser.page();
            browser.shoot("projects")
                    .follow(feed.name())
                    .sees("working")
                    .press("Disable")
                    .sees("start no more runs");
            browser.follow("History").follow("Version 2");
            assertThat(page.locator(".removed")).containsText("*.old");
            assertThat(page.locator(".added")).containsText("*.new");
            browser.shoot("history")
                    .follow("Version 1")
                    .press("Restore")
                    .confirm()
                    .sees("Restored as version 4");
            assertThat(server.rest().get(feed.path("")).body()).contains("*.old", "\"enabled\":false");

            choose(browser, "Copy");
            browser.field("Name of the copy").fill("no spaces");
            browser.press("Copy");
            assertThat(errorOf(browser, "Name of the copy")).containsText("letters");
            browser.field("Name of the copy").fill(copy);
            browser.press("Copy").sees("The copy is disabled");
            String exported = Files.readString(
                    page.waitForDownload(() -> choose(browser, "Export")).path());
            choose(browser, "Delete");
            browser.sees("It runs no more").press("Delete").sees("Deleted " + copy);
            assertThat(server.rest().get("/projects/" + copy).status()).isEqualTo(404);

            browser.press("Import")
                    .field("Exported file")
                    .setInputFiles(file("x.json", exported.replace("mask", "musk")));
            browser.press("Import")
                    .sees("musk")
                    .shoot("import")
                    .field("Exported file")
                    .setInputFiles(file(copy + ".json", exported));
            browser.press("Import")
                    .sees("Imported " + copy)
                    .sees("*.old")
                    .press("Enable")
                    .sees("working")
                    .press("Disable")
                    .sees("no more runs");
            assertThat(server.rest().get("/audit?text=project").array())
                    .map(entry -> entry.getString("deed") + " " + entry.getString("subject"))
                    .contains(
                            "disabled project " + feed.name() + ", version 3",
                            "restored project " + feed.name() + ", version 4, from version 1",
                            "copied project " + copy + ", version 1, from " + feed.name() + ", version 4",
                            "enabled project " + copy + ", version 3")
                    .anyMatch(entry -> entry.startsWith("imported project " + copy + ", version 2"));
        }
    }

    @Test
    void whatAProjectRemembersIsSeenSetAndReset() {
        var feed = new Feed(server);
        feed.save(
                "{'parameters':[{'name':'last','type':'Integer'}],'operators':["
                        + feed.input("'recognition':'bookmark','afterRead':{'action':'none'}") + "," + Feed.BUS
                        + ",{'name':'note','type':'outputParameters','from':'in','parameters':[{'name':'last','column':'id','keep':true}]}]}");
        feed.drop("1.csv", "id,day\n1,31.01.2026\n", "2026-03-01T10:00:00Z");
        feed.drop("2.csv", "id,day\n2,31.01.2026\n", "2026-03-02T10:00:00Z");
        feed.drop("3.csv", "id,day\n3,31.01.2026\n", "2026-03-03T10:00:00Z");
        feed.runWell();
        try (var browser = new Browser(server).logIn("/project-state.xhtml?name=" + feed.name())) {
            browser.sees("11:00:00 1.csv")
                    .sees("dd.MM.yyyy")
                    .sees("starts with 1")
                    .shoot("state");
            browser.field("Move to").fill("2026-03-02T11:30");
            browser.press("Set bookmark").confirm().sees("11:30:00");
            feed.runWell();
            assertThat(feed.ids()).containsExactly(1, 3);
            browser.press("Reset bookmark").confirm().sees("Not set");

            browser.field("New value").fill("many");
            browser.press("Set value").confirm();
            assertThat(errorOf(browser, "New value")).containsText("many");
            browser.field("New value").fill("41");
            browser.press("Set value")
                    .confirm()
                    .sees("starts with 41")
                    .press("Reset value")
                    .confirm()
                    .sees("last is reset");
            browser.press("Forget layout").confirm().sees("teaches the layout anew");
            assertThat(server.rest().get(feed.path("/state")).body()).doesNotContain("dd.MM.yyyy", "41");
        }
    }
}
