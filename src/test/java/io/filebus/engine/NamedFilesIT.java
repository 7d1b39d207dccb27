package io.filebus.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.FilePayload;
import io.filebus.testing.Browser;
import io.filebus.testing.TableLock;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A file that is uploaded or named for a run meets the same ledger as one that is dropped. */
class NamedFilesIT extends StockFeed {
    private Browser runForm() {
        return new Browser(server).logIn("/start.xhtml?project=" + feed.name());
    }

    private static void upload(Browser browser, String name, String rows) {
        browser.field("Or upload a file")
                .setInputFiles(new FilePayload(name, "text/csv", (HEADER + rows).getBytes(StandardCharsets.UTF_8)));
    }

    private static int start(Browser browser) {
        browser.button("Start").click();
        browser.page().waitForURL(Pattern.compile("/run\\.xhtml"));
        return Integer.parseInt(browser.settle().page().url().replaceFirst(".*[?&]id=(\\d+).*", "$1"));
    }

    @Test
    void anUploadSupersedesItsNamesakeAndEndsItsIncident() {
        project("'supersede':true", "append");
        load("day.csv", "1,1\n");
        load("day.csv", "2,2\n3,x\n4,4\n");
        awaitIncident("refused");

        try (var browser = runForm()) {
            upload(browser, "day.csv", "2,2\n3,3\n4,4\n");
            assertThat(feed.outcome(start(browser))).isEqualTo("succeeded");
        }

        assertThat(feed.ledger())
                .extracting(file -> file.getString("name") + " " + file.getString("state"))
                .containsExactly("day.csv loaded", "day.csv skipped", "day.csv withdrawn");
        assertThat(stock()).containsExactly("2|2", "3|3", "4|4");
        assertThat(bus()).isEqualTo(stock());
        awaitNoIncident("refused");
    }

    @ParameterizedTest
    @CsvSource({"none, day.csv", "move, processed/day.csv"})
    void theTypedPathOfALoadedFileNeedsLoadAnyway(String afterRead, String path) {
        project("'afterRead':{'action':'" + afterRead + "'}", "append");
        load("day.csv", "1,1\n");
        feed.awaitTree(path);

        try (var browser = runForm()) {
            browser.field("in.path").fill(path);
            browser.press("Start");
            assertThat(browser.page().locator(".field .ui-message-error").innerText())
                    .contains("Load anyway");
            assertThat(feed.runs()).hasSize(1);

            browser.page().getByLabel(Pattern.compile("Load anyway")).check();
            assertThat(feed.outcome(start(browser))).isEqualTo("succeeded");
        }
        assertThat(stock()).containsExactly("1|1", "1|1");
    }

    @ParameterizedTest
    @CsvSource({"none, day.csv", "move, processed/day.csv"})
    void overRestThePathOfALoadedFileIsAResend(String afterRead, String path) {
        project("'afterRead':{'action':'" + afterRead + "'}", "append");
        load("day.csv", "1,1\n");
        feed.awaitTree(path);

        assertThat(feed.run("{'in.path':'" + path + "'}").getString("status")).isEqualTo("succeeded");

        assertThat(stock()).containsExactly("1|1");
        assertThat(feed.ledger()).extracting(file -> file.getString("state")).containsExactly("skipped", "loaded");
        assertThat(feed.ledger().getFirst().getString("reason")).contains("re-send");
    }

    @Test
    void recognitionByParameterReadsOnEveryRun() {
        project("'recognition':'parameter'," + IN_PLACE, "append");
        feed.drop("day.csv", HEADER + "1,1\n");

        feed.run("{'in.path':'day.csv'}");
        feed.run("{'in.path':'day.csv'}");

        assertThat(stock()).containsExactly("1|1", "1|1");
    }

    @Test
    void aCancelledUploadLeavesNothingWaiting() throws SQLException {
        project("", "append", false);
        feed.drop("a.csv", HEADER + "1,1\n");
        int upload;
        try (var browser = runForm();
                var lock = new TableLock(erp, "stock")) {
            lock.block(feed);
            upload(browser, "day.csv", "2,2\n");
            upload = start(browser);
            rest.post("/runs/" + upload + "/cancel", "").ok();
        }
        assertThat(feed.outcome(upload)).isEqualTo("cancelled");
        feed.runWell();

        assertThat(feed.ledger()).extracting(file -> file.getString("state")).doesNotContain("waiting", "loading");
        assertThat(stock()).containsExactly("1|1");
    }

    @Test
    void anEarlierSnapshotCanBeUploadedAgain() {
        project("", "replace");
        load("day.csv", "1,1\n");
        load("day.csv", "2,2\n");

        try (var browser = runForm()) {
            upload(browser, "day.csv", "1,1\n");
            assertThat(feed.outcome(start(browser))).isEqualTo("succeeded");
        }

        assertThat(stock()).containsExactly("1|1");
    }
}
