package io.filebus.web;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import io.filebus.testing.Browser;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Postgres;
import io.filebus.testing.Server;
import io.filebus.testing.TableLock;
import io.filebus.testing.User;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.IntStream;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.junit.jupiter.api.Test;

/** Files and runs, followed and mended by clicking. */
class FilesIT {
    private final Server server = Server.shared();

    private static Path download(Browser browser, String link) {
        return browser.page().waitForDownload(() -> browser.link(link).click()).path();
    }

    @Test
    void rowsAppearAndLeadBackToTheirLines() throws IOException {
        var feed = new Feed(server).watched("");
        try (var browser = new Browser(server).logIn("/project.xhtml?name=" + feed.name())) {
            var page = browser.page();
            browser.sees("Drop one in " + feed.folder()).shoot("project-empty");

            String name = "<b>a&b #{7*7}.csv";
            var content = new StringBuilder("id,note,amount,day\n1,<img src=x>,0.10,2026-03-01\n2,=1+1,,2026-03-02\n");
            IntStream.rangeClosed(3, 12_000)
                    .forEach(id -> content.append(id + ",order " + id + "," + id + ".50,2026-03-03\n"));
            feed.drop(name, content.toString());
            browser.sees("<img src=x>")
                    .sees(name + ":2")
                    .sees("1 to 50 of 12,000")
                    .shoot("project");

            browser.follow("All runs")
                    .shoot("runs")
                    .follow(feed.runs().getFirst().get("id").toString());
            browser.sees("succeeded")
                    .sees("12,000 rows")
                    .shoot("run")
                    .follow("Last")
                    .sees("order 12000");
            browser.field("Go to number").fill("7000");
            browser.field("Go to number").press("Enter");
            browser.sees("7,000 to 7,049");

            assertThat(Files.readAllLines(download(browser, "Export CSV")))
                    .hasSize(12_001)
                    .contains("2,'=1+1,,2026-03-02");
            try (var workbook = new XSSFWorkbook(Files.newInputStream(download(browser, "Export XLSX")))) {
                assertThat(workbook.getSheetAt(0).getLastRowNum()).isEqualTo(12_000);
                assertThat(workbook.getSheetAt(0).getRow(2).getCell(1).getStringCellValue())
                        .isEqualTo("=1+1");
            }

            feed.awaitTree("processed/" + name);
            browser.follow(name + ":7001");
            assertThat(page.locator(".lines .chosen")).containsText("7000,order 7000,7000.50,2026-03-03");
            browser.shoot("file")
                    .press("Withdraw")
                    .sees("Takes 12,000 rows back from the stored bus keep")
                    .shoot("withdraw")
                    .confirm();
            assertThat(page.locator("h1")).containsText("withdrawn");
            assertThat(feed.rows()).isEmpty();

            browser.follow("Files").field("Name contains").fill("A&B");
            browser.press("Search").sees(name).field("Name contains").fill("no such name");
            browser.press("Search").sees("No files here").shoot("files-empty");
        }
    }

    @Test
    void aRowOfAWebPageLeadsToItsCells() {
        var feed = new Feed(server).watched("");
        feed.drop("page.csv", "<html>\n<table><tr><th>id<th>note<tr><td>1<td>a &amp; b<tr><td>2<td>c</table></html>");
        feed.awaitTree("processed/page.csv");
        try (var browser = new Browser(server).logIn("/project.xhtml?name=" + feed.name())) {
            browser.follow("page.csv:2");
            assertThat(browser.page().locator(".lines .chosen")).containsText("1 │ a & b");
        }
    }

    @Test
    void aRefusedFileIsFoundOnTheDashboardAndMended() throws IOException {
        var feed = new Feed(server).watched(Feed.COLUMNS);
        try (var browser = new Browser(server).logIn("/")) {
            var page = browser.page();
            feed.drop("mend.csv", "id;qty\r\n1;10\r\n2;two\r\n3;30\r\n4;<i>\r\n");
            Locator trouble = row(page.getByLabel("Needs attention"), feed.name());
            assertThat(trouble).containsText("mend.csv was refused");
            assertThat(row(page.getByLabel("Projects"), feed.name())).containsText("failing");
            browser.follow("By minute").sees("in 30 minutes").shoot("dashboard");
            trouble.getByText("Show").click();
            feed.awaitTree("failed/mend.csv", "failed/mend.csv.reason.txt");
            browser.sees("failed/mend.csv")
                    .shoot("file-refused")
                    .press("Load good rows")
                    .confirm()
                    .sees("2 rows stored");

            browser.sees("processed/mend.csv").follow("2 rejected");
            assertThat(page.locator(".rejects pre")).hasText(new String[] {"2;two", "4;<i>"});
            assertThat(page.locator(".rejects mark")).hasText(new String[] {"two", "<i>"});
            assertThat(Files.readString(download(browser, "Download rejects"))).contains("mend.csv,3,qty,two,");
            browser.shoot("rejects").button("Correct").first().click();
            browser.field("qty").fill("20");
            browser.shoot("correction")
                    .press("Keep and correct more")
                    .sees("Replay 1 corrected row")
                    .press("Correct");
            assertThat(browser.field("qty")).hasValue("<i>");
            browser.field("qty").fill("40");
            browser.press("Replay now").sees("Replay by admin").sees("mend.csv:5");
            assertThat(feed.rows())
                    .containsExactlyInAnyOrder(
                            "{'id':1,'qty':10}", "{'id':2,'qty':20}", "{'id':3,'qty':30}", "{'id':4,'qty':40}");

            browser.follow("Dashboard");
            assertThat(trouble).hasCount(0);
            browser.follow("Incidents and alerts").sees("mend.csv was refused").shoot("incidents");
        }
    }

    private static Locator row(Locator table, String link) {
        return table.locator("tr:has(a:text-is('" + link + "'))");
    }

    @Test
    void aPersonDecidesOnFilesThatWereNotLoaded() {
        var feed = new Feed(server)
                .watched(
                        Feed.COLUMNS + ",'afterRead':{'action':'none'}",
                        Feed.BUS,
                        "{'name':'tell','type':'outputQueue','from':'in','queue':'" + Server.unique("told") + "'}");
        feed.drop("first.csv", "id,qty\n1,1\n");
        feed.awaitFile("first.csv", "loaded");
        feed.drop("again.csv", "id,qty\n1,1\n");
        feed.awaitFile("again.csv", "held");
        feed.append("first.csv", "2,2\n");
        Feed.soon().until(() -> feed.ids().size() == 2);
        feed.drop("other.csv", "id,count\n3,3\n");
        feed.awaitFile("other.csv", "refused");
        String files = "/files.xhtml?project=" + feed.name();
        try (var browser = new Browser(server).logIn(files)) {
            Locator heading = browser.page().locator("h1");
            browser.shoot("files").field("State").selectOption("held");
            browser.press("Search");
            assertThat(browser.link("other.csv")).hasCount(0);
            browser.follow("again.csv")
                    .shoot("file-held")
                    .press("Load anyway")
                    .sees("may have some twice")
                    .shoot("file-effect")
                    .confirm();
            assertThat(heading).containsText("loaded");
            assertThat(feed.ids()).containsExactly(1, 2, 1);
            browser.press("Withdraw in part").sees("Its rows remain in tell").confirm();
            assertThat(heading).containsText("withdrawn");
            assertThat(feed.ids()).containsExactly(1, 2);

            browser.open("/");
            Locator trouble = row(browser.page().getByLabel("Needs attention"), feed.name())
                    .filter(new Locator.FilterOptions().setHasText("other.csv"));
            trouble.getByText("Dismiss").click();
            browser.confirm();
            assertThat(trouble).hasCount(0);
            browser.follow("Incidents and alerts")
                    .sees("dismissed")
                    .press("Send a test alert")
                    .sees("Set FILEBUS_ALERT_TO");

            browser.open(files).follow("other.csv").press("Retry").confirm();
            assertThat(browser.page().locator("td .tag:text-is('refused')")).hasCount(2);
            browser.press("Dismiss").confirm().sees("Dismissed by admin");
        }
    }

    @Test
    void aRunThatCannotFinishIsAbandonedAfterAWarning() {
        String broker = Server.unique("broker");
        server.rest()
                .put("/connections/" + broker, "{'type':'queue','url':'tcp://127.0.0.1:" + Server.freePort() + "'}")
                .ok();
        var feed = new Feed(server)
                .manual(
                        "",
                        "{'name':'tell','type':'outputQueue','from':'in','queue':'q','connection':'" + broker + "'}");
        feed.drop("a.csv", "id\n1\n");
        try (var browser = new Browser(server).logIn("/run.xhtml?id=" + feed.start())) {
            browser.sees("The broker " + broker + " cannot be reached.")
                    .sees("can no longer be cancelled")
                    .shoot("run-unfinished")
                    .press("Abandon run")
                    .sees("Some or all rows of a.csv may be missing from tell.");
            browser.shoot("run-abandon").confirm().sees("Abandoned by admin.").shoot("run-abandoned");
            assertThat(browser.page().locator("h1")).containsText("cancelled");
        }
    }

    @Test
    void anOperatorSeesWhatARunWaitsFor() throws SQLException {
        Database erp = Postgres.shared().database();
        String connection = server.rest().connect(erp);
        var feed = new Feed(server).manual("'recognition':'bookmark'", Feed.table(connection, "stock", ""));
        feed.drop("a.csv", "id,qty\n1,1\n", "2026-03-01T10:00:00Z");
        feed.runWell();
        feed.drop("b.csv", "id,qty\n2,2\n");
        try (var lock = new TableLock(erp, "stock");
                var browser = new Browser(server)) {
            int run = lock.block(feed);
            browser.open("/login.xhtml").logIn(User.create(server, "operator").name(), User.PASSWORD);
            browser.open("/project-state.xhtml?name=" + feed.name())
                    .sees("Learned layout")
                    .shoot("state-operator");
            assertThat(browser.button("Forget layout")).hasCount(0);
            browser.open("/run.xhtml?id=" + run)
                    .sees("Waiting for the database " + connection)
                    .shoot("run-waiting");
            browser.open("/")
                    .sees("Run " + run + " is waiting for the database " + connection)
                    .shoot("dashboard-stalled");
            browser.follow("Incidents and alerts")
                    .sees("Run " + run + " is waiting")
                    .shoot("incidents-stalled");
        }
    }

    @Test
    void aLiveRunIsCancelledFromTheDashboard() {
        var feed = new Feed(server).manual("'settleSeconds':600");
        feed.drop("slow.csv", "id\n1\n");
        try (var browser = new Browser(server).logIn("/")) {
            String run = server.rest()
                    .post(feed.path("/runs"), "{}")
                    .ok()
                    .json()
                    .get("id")
                    .toString();
            Locator live = row(browser.page().getByLabel("Live runs"), feed.name());
            assertThat(live).containsText("running");
            browser.shoot("dashboard-live");
            live.getByText("Cancel run").click();
            browser.confirm().open("/run.xhtml?id=" + run);
            assertThat(browser.page().locator("h1")).containsText("cancelled");
            assertThat(feed.rows()).isEmpty();
        }
    }
}
