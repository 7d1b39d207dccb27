package io.filebus.web.catalog;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Browser;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Server;
import io.filebus.web.designer.Clerk;
import java.nio.charset.Charset;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class AssistantIT {
    private static final String STOCK = """
            Stan magazynu na dzień

            Towar;Ilość;Cena;Termin
            Żółta gęś;3;2,50;25.04.2026
            Śruba <b>M8</b>;12;7,25;03.05.2026
            """;
    private static final String[] ROWS = {"Żółta gęś|3|2.50|2026-04-25", "Śruba <b>M8</b>|12|7.25|2026-05-03"};

    private final Server server = Server.shared();
    private final Feed feed = new Feed(server);

    @Test
    void goesFromAFileToLoadedRowsAndLaterLeavesAPersonsChangesAlone() {
        String erp = server.rest()
                .connect(new Database(feed.name(), "jdbc:h2:mem:" + feed.name() + ";DB_CLOSE_DELAY=-1", "sa", "sa"));
        try (var browser = new Browser(server).logIn("/catalog.xhtml?connection=" + feed.name())) {
            var clerk = new Clerk(browser).sees("This folder is empty").shoot("catalog-empty");
            feed.drop("in/<i>stock.csv", STOCK.getBytes(Charset.forName("windows-1250")), Instant.now());
            feed.drop("in/<i>stock.csv.ok", "");
            feed.drop("in/other.tmp", "");
            clerk.follow(feed.name(), "in")
                    .sees("changes nothing")
                    .sees("A marker file.")
                    .shoot("catalog-browse");
            browser.field("Filter by name").fill("STOCK");
            assertThat(browser.link("other.tmp")).hasCount(0);

            clerk.follow("<i>stock.csv")
                    .press("Remove column 4")
                    .seesRows("Żółta gęś|3|2.50", "Śruba <b>M8</b>|12|7.25");
            clerk.follow("Add Termin")
                    .seesRows(ROWS)
                    .sees("The encoding is windows-1250")
                    .shoot("catalog-see");
            clerk.type("Name of column 1", "item")
                    .type("Encoding", "ISO-8859-5")
                    .sees("Stan magazynu na dzieё");
            clerk.type("Encoding", "none").press("Continue").seesError("Encoding", "Java charset");
            clerk.type("Encoding", "windows-1250").seesRows(ROWS);
            assertThat(browser.field("Name of column 1")).hasValue("item");

            clerk.press("Continue")
                    .type("Cron expression", "61 * * * *")
                    .seesError("Cron expression", "five cron fields");
            assertThat(browser.field("Mask")).hasValue("*.csv");
            assertThat(browser.field("Action")).hasValue("move");
            clerk.type("Cron expression", "30 6 * * *").sees("06:30:00").choose("Database", erp);
            clerk.choose("Emission", "line")
                    .type("Content", "text")
                    .sees("<i>stock.csv")
                    .shoot("catalog-decide");
            clerk.choose("Emission", "rows").seesRows(ROWS);

            clerk.press("Continue")
                    .type("Project name", feed.name())
                    .sees("CREATE")
                    .shoot("catalog-review");
            assertThat(feed.tree()).hasSize(3);
            clerk.press("Install").sees("Latest runs").sees("disabled").run().seesRows(ROWS);

            feed.save(server.rest().get(feed.path("")).body().replace("30 6 * * *", "45 7 * * *"));
            feed.awaitTree("in/processed/<i>stock.csv", "in/<i>stock.csv.ok", "in/other.tmp");
            browser.open("/catalog.xhtml?project=" + feed.name());
            clerk.follow("processed", "<i>stock.csv")
                    .press("Remove column 4")
                    .follow("3. Decide")
                    .type("Mask", "*stock*.csv");
            clerk.press("Continue").sees("CUSTOMISED").sees("*stock*.csv").shoot("catalog-again");
            clerk.press("Install").sees("Latest runs");
            assertThat(server.rest().get(feed.path("")).body())
                    .contains("45 7 * * *", "*stock*.csv", "\"item\"", "outputTable");

            browser.open("/catalog.xhtml?project=" + feed.name());
            clerk.follow("processed", "<i>stock.csv")
                    .sees("+ Termin")
                    .follow("4. Review and install")
                    .press("Overwrite it");
            clerk.press("Install").sees("Latest runs");
            assertThat(server.rest().get(feed.path("")).body())
                    .contains("30 6 * * *")
                    .doesNotContain("Termin");

            feed.drop("odd.json", "{\"a\": 1, oops\n");
            browser.open("/catalog.xhtml?connection=" + feed.name());
            clerk.follow("odd.json")
                    .sees("not valid JSON")
                    .shoot("catalog-refused")
                    .press("text")
                    .sees("textData");
        }
    }
}
