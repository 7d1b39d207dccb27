package io.filebus.web.designer;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.FilePayload;
import io.filebus.format.xlsx.Books;
import io.filebus.testing.Browser;
import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Server;
import io.filebus.testing.User;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Projects that are built, run and inspected by clicking alone. */
class DesignerIT {
    private final Server server = Server.shared();
    private final Feed feed = new Feed(server);
    private final Browser browser = new Browser(server);
    private final Clerk clerk = new Clerk(browser);

    @AfterEach
    void close() {
        browser.close();
    }

    private Clerk begin() {
        browser.logIn("/designer.xhtml");
        return clerk.type("Project name", feed.name()).choose("Connection", feed.name());
    }

    private Clerk saveAndRun() {
        clerk.follow("Operator read", "Input file properties").type("Settle time, in seconds", "0");
        return clerk.press("Save").sees("version 1").follow(feed.name()).run();
    }

    private void upload(String name, byte[] content) {
        browser.page()
                .locator("input[type=file]")
                .setInputFiles(new FilePayload(name, "application/octet-stream", content));
    }

    private String saved() {
        return server.rest().get(feed.path("")).ok().body();
    }

    @Test
    void buildsACsvProjectWithStepsParametersAndATriggerAndTriesAnEdit() {
        begin().sees("There is no sample yet")
                .shoot("designer-new")
                .follow("Columns")
                .shoot("designer-no-columns");
        feed.drop("a.csv", "sku,qty,price\n<b>A</b>,2,1.50\nB,20,0.25\n");
        clerk.follow("Template file")
                .press("Choose on the server")
                .shoot("designer-template")
                .follow("a.csv");
        clerk.press("Test").seesRows("<b>A</b>|2|1.50", "B|20|0.25").shoot("designer-csv");

        clerk.follow("Parameters").press("Add parameter").type("Name", "least").choose("Type", "Integer");
        clerk.type("Default", "few")
                .seesError("Default", "whole number")
                .type("Default", "1")
                .sees("read.path")
                .shoot("designer-parameters");
        clerk.follow("Triggers")
                .press("Add cron trigger")
                .type("Cron expression", "0 6 * * *")
                .type("Parameter least", "3");
        clerk.press("Add file trigger").shoot("designer-triggers");
        clerk.follow("Settings")
                .type("Description", "<script>Orders")
                .type("Days to keep rows", "1.5")
                .shoot("designer-settings");

        clerk.follow("Operators", "Operator keep")
                .add("step", "computing")
                .type("Name", "total")
                .type("Expression", "qty * price");
        clerk.seesRows("<b>A</b>|2|1.50|3.00", "B|20|0.25|5.00").shoot("designer-computing");
        clerk.add("step", "filter").type("Condition", "qty > least");

        clerk.follow("Operator read", "Columns")
                .type("Name of column 2", "pieces")
                .type("Description of column 2", "Ordered");
        assertThat(browser.link("Operator compute")).containsClass("faulty");
        clerk.press("More about column 2")
                .type("Minimum", "1")
                .press("Generate columns")
                .shoot("designer-columns");
        assertThat(browser.field("Description of column 2")).hasValue("Ordered");
        clerk.press("Save")
                .seesError("Expression", "qty")
                .shoot("designer-broken")
                .type("Expression", "pieces * price");
        clerk.follow("Operator filter").type("Condition", "pieces > least").type("Name", "enough");
        clerk.follow("Operator read", "Input file properties")
                .type("Bad rows allowed", "x")
                .seesError("Bad rows allowed", "whole number");
        clerk.type("Bad rows allowed", "")
                .press("Add check")
                .shoot("designer-properties")
                .press("Remove");

        saveAndRun().seesRows("<b>A</b>|2|1.50|3.00", "B|20|0.25|5.00");
        assertThat(saved())
                .contains(
                        "\"from\":\"enough\"", "\"rowDays\":1.5", "\"parameters\":{\"least\":\"3\"}", "\"min\":\"1\"");

        feed.awaitTree("processed/a.csv");
        clerk.follow(feed.name(), "Edit", "Operator enough")
                .type("Condition", "pieces > 10")
                .seesRows("B|20|0.25|5.00");
        clerk.follow("Dry run")
                .press("Try the edit")
                .sees("1 row the same, 0 changed, 0 added, 1 removed")
                .shoot("designer-dry-run");
    }

    @Test
    void buildsAnXlsxProjectFromAnUpload() throws IOException {
        byte[] book = Books.book(
                Books.row("note") + Books.row("x"),
                Books.row("sku", "qty") + Books.row("A", "2") + Books.row("B", "3"));
        begin();
        upload("stock.xlsx", book);
        clerk.seesRows("x").choose("Sheet", "Sheet2").seesRows("A|2", "B|3").shoot("designer-xlsx");
        assertThat(feed.tree()).isEmpty();
        feed.drop("today.xlsx", book, Instant.now());
        saveAndRun().seesRows("A|2", "B|3");
    }

    @Test
    void buildsAnXmlProjectFromTextAndItsTree() {
        String xml = """
                <orders><order id="1"><buyer>Zoë</buyer><item><sku>A</sku></item><item><sku>B</sku></item></order>
                <order id="2"><buyer>Bo</buyer><item><sku>C</sku></item></order></orders>""";
        begin().tick("Inserted text");
        upload("orders.xml", xml.getBytes(StandardCharsets.UTF_8));
        assertThat(browser.field("Text template")).hasValue(xml);
        clerk.shoot("designer-text").press("Generate tree").seesRows("1|Zoë|A", "1|Zoë|B", "2|Bo|C");
        clerk.follow("Make rows of /orders/order")
                .click(AriaRole.CHECKBOX, "/orders/order/item")
                .seesRows("1|Zoë", "2|Bo");
        clerk.follow("Make rows of /orders/order/item")
                .click(AriaRole.CHECKBOX, "/orders/order/@id")
                .shoot("designer-xml");
        feed.drop("orders.xml", xml);
        saveAndRun().seesRows("Zoë|A", "Zoë|B", "Bo|C");

        browser.open("/designer.xhtml?project=" + feed.name());
        clerk.follow("Columns").press("Generate columns").seesRows("Zoë|A", "Zoë|B", "Bo|C");
        clerk.follow("Add all").seesRows("Zoë|A|1", "Zoë|B|1", "Bo|C|2");
    }

    @Test
    void buildsAFixedWidthProjectWithTheRuler() {
        feed.drop("parts.txt", "WAW000417   12.50\nGDA000418    0.75\nKRK000419   19.00\n");
        begin().press("Choose on the server")
                .follow("parts.txt")
                .choose("File type", "fixed")
                .press("Get Fields");
        clerk.seesRows("WAW000417|12.50", "GDA000418|0.75", "KRK000419|19.00");
        clerk.follow("Columns").type("Name of column 2", "price").follow("File format");
        for (int position : new int[] {3, 5, 5}) {
            Locator ruler = browser.page().locator(".ruler pre");
            ruler.click(new Locator.ClickOptions().setPosition(ruler.boundingBox().width * position / 20, 30));
            browser.settle();
        }
        clerk.sees("price").shoot("designer-fixed");
        saveAndRun().seesRows("WAW|000417|12.50", "GDA|000418|0.75", "KRK|000419|19.00");
    }

    @Test
    void hasAFormForEveryOperator() {
        feed.drop("a.csv", "sku;qty\nA;2\nB;20\n");
        String database = server.rest().connect(new Database(feed.name(), "jdbc:h2:mem:" + feed.name(), "sa", "sa"));
        feed.manual("'emission':'line'");
        browser.logIn("/designer.xhtml?project=" + feed.name());
        clerk.add("step", "transformer").tick("(none)").press("Generate columns");
        clerk.seesRows("A|2", "B|20").shoot("designer-transformer");
        clerk.add("step", "distinct").tick("sku").shoot("designer-distinct");
        clerk.add("step", "switch")
                .type("Condition", "qty > 10")
                .seesRows("B|20")
                .shoot("designer-switch");
        clerk.add("output", "outputFile").choose("Connection", feed.name()).type("File name", "small.csv");
        clerk.press("Generate columns").seesRows("A|2").shoot("designer-output-file");
        clerk.add("output", "outputTable")
                .choose("Connection", database)
                .type("Table", "t")
                .choose("Mode", "upsert");
        clerk.tick("sku").shoot("designer-output-table");
        clerk.add("output", "outputQueue")
                .type("Queue", "q")
                .choose("Reads from", "in")
                .shoot("designer-output-queue");
        clerk.add("input", "inputSql")
                .choose("Connection", database)
                .type("SQL", "select 41 + 1 as answer")
                .sees("Press Test");
        clerk.press("Test")
                .seesRows("42")
                .shoot("designer-sql")
                .add("output", "outputParameters")
                .shoot("designer-output-parameters");
        browser.press("Remove operator").confirm().press("Remove operator").confirm();
        clerk.add("input", "inputFolder")
                .choose("Connection", feed.name())
                .sees("modifiedAt")
                .add("output", "outputBus");
        clerk.add("input", "inputParameters").tick("in.path").add("output", "outputBus");
        clerk.press("Save").sees("version 2").shoot("designer-all");
        assertThat(saved())
                .contains("\"keep\":[]", "\"from\":\"switch.default\"", "\"key\":[\"sku\"]")
                .doesNotContain("inputSql");
    }

    @Test
    void warnsOfUnsavedChangesAndOverwritesNobodyElses() {
        feed.manual("'mask':'*.csv'");
        browser.logIn("/designer.xhtml?project=" + feed.name());
        clerk.type("Name", "keep")
                .sees("The name keep is taken")
                .type("Name", "orders")
                .sees("unsaved changes");
        List<String> dialogs = new ArrayList<>();
        browser.page().onDialog(dialog -> {
            dialogs.add(dialog.type());
            dialog.dismiss();
        });
        browser.page().evaluate("setTimeout(() => location.assign('/projects.xhtml'))");
        browser.page().waitForCondition(() -> !dialogs.isEmpty());
        assertThat(dialogs).containsExactly("beforeunload");

        feed.manual("'mask':'*.txt'");
        clerk.press("Save").sees("Someone else has changed");
        assertThat(saved()).contains("*.txt").doesNotContain("orders");
    }

    @Test
    void showsAViewerTheProjectButNoFile() {
        feed.manual("").drop("a.csv", "id\nclassified\n");
        browser.open("/designer.xhtml?project=" + feed.name())
                .logIn(User.create(server, "viewer").name(), User.PASSWORD);
        clerk.sees("Only administrators see previews").follow("File format");
        assertThat(browser.page().content()).doesNotContain("classified");
        assertThat(browser.button("Save")).hasCount(0);
    }

    @Test
    void setsAndChecksTheOrderOfFilesAndTheLargestShrink() {
        String erp = server.rest().connect(new Database(feed.name(), "jdbc:h2:mem:" + feed.name(), "sa", "sa"));
        feed.manual(Feed.COLUMNS + ",'recognition':'bookmark'", Feed.table(erp, "stock", ""));
        browser.logIn("/designer.xhtml?project=" + feed.name());

        clerk.follow("Input file properties")
                .choose("Order of files", "name")
                .seesError("Order of files", "a bookmark is a time")
                .shoot("designer-order")
                .choose("File recognition", "all");
        clerk.follow("Operator stock").sees("Create if absent");
        assertThat(browser.field("Largest shrink").count()).isZero();
        clerk.choose("Mode", "replace")
                .type("Largest shrink", "50")
                .seesError("Largest shrink", "from 0 to 1")
                .shoot("designer-shrink")
                .type("Largest shrink", "0.2")
                .choose("Mode", "append")
                .seesError("Largest shrink", "only for the mode replace")
                .choose("Mode", "replace");
        clerk.press("Save").sees("version 2");

        assertThat(saved()).contains("\"orderBy\":\"name\"", "\"maxShrink\":0.2");
    }
}
