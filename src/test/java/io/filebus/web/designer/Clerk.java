package io.filebus.web.designer;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import io.filebus.testing.Browser;
import java.util.List;

/** Fills in the forms of the designer and the catalog, which send each edit when its field is left. */
public record Clerk(Browser browser) {
    public Clerk type(String label, String text) {
        browser.field(label).last().fill(text);
        browser.field(label).last().blur();
        browser.settle();
        return this;
    }

    public Clerk choose(String label, String value) {
        browser.field(label).last().selectOption(value);
        browser.settle();
        return this;
    }

    public Clerk press(String button) {
        browser.press(button);
        return this;
    }

    public Clerk follow(String... links) {
        List.of(links).forEach(browser::follow);
        return this;
    }

    public Clerk click(AriaRole role, String name) {
        browser.page()
                .getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true))
                .click();
        browser.settle();
        return this;
    }

    /** Ticks a box or a radio button by its text. */
    public Clerk tick(String label) {
        browser.page()
                .locator("label")
                .getByText(label, new Locator.GetByTextOptions().setExact(true))
                .first()
                .click();
        browser.settle();
        return this;
    }

    /** A menu closes on a scroll event, and those come a frame late, so the scrolling is done with first. */
    public Clerk add(String role, String type) {
        browser.page()
                .evaluate(
                        "new Promise(done => { scrollTo(0, 0); requestAnimationFrame(() => requestAnimationFrame(done)); })");
        return press("Add " + role).click(AriaRole.MENUITEM, type);
    }

    public Clerk sees(String text) {
        browser.sees(text);
        return this;
    }

    public Clerk seesError(String label, String text) {
        assertThat(browser.field(label).last().locator("xpath=..").getByRole(AriaRole.ALERT))
                .containsText(text);
        return this;
    }

    /** The first table of rows, each as its values joined by {@code |}. */
    public Clerk seesRows(String... rows) {
        Locator shown = browser.page().locator(".rows").first().locator("tbody tr");
        assertThat(shown).hasCount(rows.length);
        for (int row = 0; row < rows.length; row++) {
            assertThat(shown.nth(row).locator("td:not(.origin)")).hasText(rows[row].split("\\|", -1));
        }
        return this;
    }

    public Clerk shoot(String name) {

        browser.shoot(name);
        return this;
    }

    /** From a project's page to the rows of a new run. */
    public Clerk run() {
        return follow("Run").press("Start").sees("succeeded");
    }
}
