package io.filebus.service;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.FilePayload;
import io.filebus.testing.Browser;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Rest;
import io.filebus.testing.Server;
import io.filebus.testing.Shell;
import io.filebus.testing.TableLock;
import io.filebus.web.designer.Clerk;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What deleting a project does to its runs, and what the next project of its name gets. */
class DeletedProjectsIT {
    private static final String IN_PLACE = Feed.COLUMNS + ",'maxRejects':1,'afterRead':{'action':'none'}";
    private static final String REMAINS = "the rows, files and kept values of a deleted project of the same name";

    private final Server server = Server.shared();
    private final Rest rest = server.rest();
    private final Feed feed = new Feed(server);

    private Database withTable() {
        Database erp = Postgres.shared().database();
        feed.manual(Feed.COLUMNS, Feed.BUS, Feed.table(rest.connect(erp), "stock", ""));
        feed.drop("a.csv", "id,qty\n1,1\n");
        feed.runWell();
        feed.drop("b.csv", "id,qty\n2,2\n");
        return erp;
    }

    private static void choose(Browser browser, String item) {
        browser.press("More").page().locator(".ui-menu:visible").getByText(item).click();
        browser.settle();
    }

    /** Loads one file, deletes the project, and returns its document. */
    private String loadAndDelete() {
        feed.manual(IN_PLACE).drop("a.csv", "id,qty\n1,1\n2,x\n");
        feed.runWell();
        String document = rest.get(feed.path("")).ok().body();
        rest.delete(feed.path("")).ok();
        return document;
    }

    @Test
    void deletingCancelsTheRunsThatTheDialogNames() throws SQLException {
        Database erp = withTable();
        feed.drop("c.csv", "id,qty\n3,3\n");
        try (var browser = new Browser(server).logIn("/project.xhtml?name=" + feed.name());
                var lock = new TableLock(erp, "stock")) {
            List<Integer> runs = List.of(lock.block(feed), feed.start(), feed.start());

            choose(browser, "Delete");
            browser.sees("Run " + runs.getFirst() + " is running")
                    .sees("2 runs are queued")
                    .shoot("delete")
                    .press("Delete")
                    .sees("Deleted " + feed.name());

            assertThat(runs).extracting(feed::outcome).containsOnly("cancelled");
            assertThat(rest.get("/runs/" + runs.getLast()).json().isNull("startedAt"))
                    .isTrue();
        }
        assertThat(erp.rows("select id from stock")).containsExactly("1");
        assertThat(feed.tree()).containsExactly("b.csv", "c.csv", "processed/a.csv");
    }

    @Test
    void aQueuedRetryOfADeletedProjectLoadsNothing() throws SQLException {
        Database erp = withTable();
        feed.drop("bad.csv", "id,qty\n3,3\n4,x\n");
        feed.run();
        feed.drop("c.csv", "id,qty\n5,5\n");
        int retry;
        try (var lock = new TableLock(erp, "stock")) {
            lock.block(feed);
            retry = rest.post("/files/" + feed.file("bad.csv").getInt("id") + "/load-good-rows", "")
                    .ok()
                    .json()
                    .getInt("id");
            rest.delete(feed.path("")).ok();
        }
        assertThat(feed.outcome(retry)).isEqualTo("cancelled");
        assertThat(erp.rows("select id from stock order by id")).containsExactly("1", "2");
    }

    @Test
    void anOpenWithdrawalKeepsTheProjectAndItsOtherRuns() throws SQLException {
        Database erp = withTable();
        int load;
        int withdrawal;
        try (var lock = new TableLock(erp, "stock")) {
            load = lock.block(feed);
            withdrawal = rest.post(
                            "/files/" + feed.file("a.csv").getInt("id") + "/withdraw?partial=true&wait=false", "")
                    .ok()
                    .json()
                    .getInt("id");

            Rest.Answer refusal = rest.delete(feed.path(""));

            assertThat(refusal.status()).isEqualTo(409);
            assertThat(refusal.body()).contains("Run " + withdrawal + " is a withdrawal");
        }
        assertThat(List.of(load, withdrawal)).extracting(feed::outcome).containsOnly("succeeded");
        assertThat(feed.ids()).containsExactly(2);
        rest.delete(feed.path("")).ok();
    }

    @Test
    void overRestTheNextProjectTakesOverAndSaysSo() {
        String document = loadAndDelete();

        assertThat(rest.put(feed.path(""), document).ok().json().getString("notice"))
                .isEqualTo(feed.name() + " has taken over " + REMAINS + " (1 file, 1 run).");

        assertThat(rest.put(feed.path("?fresh=true"), document).ok().json()).doesNotContainKey("notice");
        assertThat(feed.runWell().getInt("rowsRead")).isZero();
        assertThat(feed.ids()).containsExactly(1);
    }

    @Test
    void aCleanStartRemovesAllOfTheOldProjectAndNothingOfAnother() {
        var other = new Feed(server).manual(IN_PLACE);
        other.drop("a.csv", "id,qty\n7,7\n8,x\n");
        int otherRun = other.runWell().getInt("id");
        feed.manual(IN_PLACE);
        for (int id = 0; id < 60; id++) {
            feed.drop(id + ".csv", "id,qty\n" + id + ",1\n" + id + ",x\n");
        }
        feed.drop("bad.csv", "id,qty\n1,x\n2,x\n");
        int run = feed.run().getInt("id");
        String incidents = "/incidents?project=" + feed.name();
        Feed.soon().until(() -> !rest.get(incidents).array().isEmpty());
        String document = rest.get(feed.path("")).body();
        rest.delete(feed.path("")).ok();

        assertThat(rest.put(feed.path("?fresh=true"), "{'operators':[" + Feed.BUS + "]}")
                        .status())
                .isEqualTo(400);
        assertThat(rest.call("PUT", feed.path("?fresh=true"), document, "If-Match", "1")
                        .status())
                .isEqualTo(409);
        assertThat(rest.get("/runs/" + run + "/rows").lines()).hasSize(60);

        assertThat(rest.put(feed.path("?fresh=true"), document).ok().json().getString("notice"))
                .contains("started clean", "61 files, 1 run");

        assertThat(feed.rows()).isEmpty();
        assertThat(feed.ledger()).isEmpty();
        assertThat(feed.runs()).isEmpty();
        assertThat(rest.get(incidents).array()).isEmpty();
        assertThat(rest.get(feed.path("/state")).json().getJsonObject("layouts"))
                .isEmpty();
        assertThat(rest.get("/audit?text=" + feed.name()).body()).contains("started clean");
        assertThat(other.ids()).containsExactly(7);
        assertThat(rest.get("/runs/" + otherRun + "/rejects").lines()).hasSize(1);
        feed.run();
        assertThat(feed.ids()).hasSize(60);
    }

    @Test
    void importSaysWhatItDid(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve(feed.name() + ".json"), loadAndDelete());
        var shell = new Shell(server);

        assertThat(shell.run("import", file).err()).contains("has taken over " + REMAINS, "--fresh");
        assertThat(feed.ids()).containsExactly(1);

        rest.delete(feed.path("")).ok();
        assertThat(shell.run("import", "--fresh", file).err()).contains("has started clean");
        assertThat(feed.ids()).isEmpty();
    }

    @Test
    void theCatalogSaysSoOverRest() {
        loadAndDelete();
        String plan = rest.post("/catalog/suggest", "{'connection':'" + feed.name() + "','file':'a.csv'}")
                .ok()
                .body()
                .replaceFirst("\"project\":\"[^\"]*\"", "'project':'" + feed.name() + "'");

        assertThat(rest.post("/catalog/review", plan).ok().json().getString("notice"))
                .contains("would take over");
        assertThat(rest.post("/catalog/install?fresh=true", plan).ok().json().getString("notice"))
                .contains("started clean");
        assertThat(feed.ledger()).isEmpty();
    }

    @Test
    void eachPageAsksBeforeItSaves() {
        String document = loadAndDelete();
        var original = new Feed(server).manual("");
        try (var browser = new Browser(server).logIn("/project.xhtml?name=" + original.name())) {
            var clerk = new Clerk(browser);
            choose(browser, "Copy");
            browser.field("Name of the copy").fill(feed.name());
            answer(clerk, "Copy", "Take them over", "reuse-copy").sees("The copy is disabled");
            assertThat(feed.ids()).containsExactly(1);

            delete(browser);
            browser.open("/projects.xhtml")
                    .press("Import")
                    .field("Exported file")
                    .setInputFiles(new FilePayload(
                            feed.name() + ".json", "text/plain", document.getBytes(StandardCharsets.UTF_8)));
            answer(clerk, "Import", "Start clean", "reuse-import").sees("Imported " + feed.name());
            assertThat(feed.ids()).isEmpty();

            feed.runWell();
            delete(browser);
            browser.open("/designer.xhtml");
            clerk.type("Project name", feed.name()).choose("Connection", feed.name());
            answer(clerk, "Save", "Take them over", "reuse-designer").sees("Saved " + feed.name());
            assertThat(feed.ids()).containsExactly(1);

            delete(browser);
            browser.open("/catalog.xhtml?connection=" + feed.name());
            clerk.follow("a.csv", "4. Review and install").type("Project name", feed.name());
            answer(clerk, "Install", "Start clean", "reuse-catalog").sees("Installed " + feed.name());
            assertThat(feed.ledger()).isEmpty();
        }
    }

    /** A page of the project would notice, and go to another address while the test does so. */
    private void delete(Browser browser) {
        browser.open("/projects.xhtml");
        rest.delete(feed.path("")).ok();
    }

    private Clerk answer(Clerk clerk, String button, String choice, String picture) {
        clerk.press(button).sees(feed.name() + " would take over " + REMAINS).shoot(picture);
        assertThat(rest.get(feed.path("")).status()).isEqualTo(404);
        return clerk.tick(choice).press(button);
    }
}
