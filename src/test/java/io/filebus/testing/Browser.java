package io.filebus.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.LocatorAssertions;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.Cookie;
import com.microsoft.playwright.options.FormData;
import com.microsoft.playwright.options.ReducedMotion;
import com.microsoft.playwright.options.RequestOptions;
import com.microsoft.playwright.options.ScreenshotAnimations;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A person at Chromium, with a session of their own. Closing it fails the test if a page logged an error, broke the
 * content security policy or asked another host for anything.
 */
public final class Browser implements AutoCloseable {
    private static final int PATIENCE_MILLIS = Integer.getInteger("filebus.patience", 60_000);
    private static final String ZONE = "Europe/Warsaw";
    private static com.microsoft.playwright.Browser chromium;

    private final String url;
    private final BrowserContext context;
    private final Page page;
    private final List<String> faults = new ArrayList<>();

    public Browser(Server server) {
        this(server.url());
    }

    public Browser(String url) {
        this.url = url;
        context = chromium()
                .newContext(new com.microsoft.playwright.Browser.NewContextOptions()
                        .setBaseURL(url)
                        .setViewportSize(1280, 800)
                        .setReducedMotion(ReducedMotion.REDUCE)
                        .setTimezoneId(ZONE));
        context.setDefaultTimeout(PATIENCE_MILLIS);
        // Routing would turn the cache off. Chromium resolves no name here, so listening is enough.
        context.onRequest(request -> {
            if (!request.url().startsWith(url + "/")) {
                faults.add("A request to " + request.url());
            }
        });
        page = context.newPage();
        page.onPageError(faults::add);
        page.onConsoleMessage(message -> {
            if (message.type().equals("error")) {
                faults.add(message.text() + " at " + message.location());
            }
        });
    }

    private static synchronized com.microsoft.playwright.Browser chromium() {
        if (chromium == null) {
            Optional<Path> program = Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                    .map(folder -> Path.of(folder, "chromium"))
                    .filter(Files::isExecutable)
                    .findFirst();
            if (Boolean.getBoolean("filebus.requireAll")) {
                assertThat(program).as("chromium on the PATH").isPresent();
            }
            assumeTrue(program.isPresent(), "Skipped: chromium is not on the PATH.");
            Playwright playwright = Playwright.create(
                    new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
            Runtime.getRuntime().addShutdownHook(new Thread(playwright::close));
            PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
            chromium = playwright
                    .chromium()
                    .launch(new BrowserType.LaunchOptions()
                            .setExecutablePath(program.orElseThrow())
                            .setArgs(List.of(
                                    "--disable-background-networking",
                                    "--disable-component-update",
                                    "--disable-sync",
                                    "--disable-quic",
                                    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")));
        }
        return chromium;
    }

    public Page page() {
        return page;
    }

    /** Logs in as {@code admin} as the login page would, without drawing it, and opens the path. */
    public Browser logIn(String path) {
        context.addCookies(List.of(new Cookie("zone", ZONE).setUrl(url)));
        var form = FormData.create().set("username", "admin").set("password", Server.PASSWORD);
        assertThat(context.request()
                        .post(
                                "/login.xhtml",
                                RequestOptions.create().setForm(form).setMaxRedirects(0))
                        .status())
                .isEqualTo(302);
        return open(path);
    }

    /** Fills in the login page, which must be open. */
    public Browser logIn(String name, String password) {
        field("Name").fill(name);
        field("Password").fill(password);
        return press("Log in");
    }

    public Browser open(String path) {
        page.navigate(url + path);
        return this;
    }

    /** The visible input with this label. */
    public Locator field(String label) {
        return visible(page.getByLabel(label, new Page.GetByLabelOptions().setExact(true)))
                .and(page.locator(":not(th)"));
    }

    public Locator button(String name) {
        return named(AriaRole.BUTTON, name);
    }

    public Locator link(String name) {
        return named(AriaRole.LINK, name);
    }

    private Locator named(AriaRole role, String name) {
        return visible(
                page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true)));
    }

    private static Locator visible(Locator all) {
        return all.filter(new Locator.FilterOptions().setVisible(true));
    }

    /** Clicks the last button of that name, which is a dialog's if one is open, and waits for the answer. */
    public Browser press(String button) {
        button(button).last().click();
        return settle();
    }

    /** Clicks the first link of that name. */
    public Browser follow(String link) {
        link(link).first().click();
        return settle();
    }

    /** Says yes to the question that is open. */
    public Browser confirm() {
        page.locator(".ui-confirmdialog-yes").click();
        return settle();
    }

    /** Waits until the page has loaded and no request is under way. */
    public Browser settle() {
        page.waitForFunction(
                "() => document.readyState === 'complete' && (!window.PrimeFaces || PrimeFaces.ajax.Queue.isEmpty())");
        return this;
    }

    /** Waits until the text can be seen. */
    public Browser sees(String text) {
        PlaywrightAssertions.assertThat(page.locator("body"))
                .containsText(text, new LocatorAssertions.ContainsTextOptions().setUseInnerText(true));
        return this;
    }

    /** Forgets the errors so far that have this text, such as the status of a page that the test expected to fail. */
    public Browser excuse(String text) {
        faults.removeIf(fault -> fault.contains(text));
        return this;
    }

    /** Under {@code -Dfilebus.screenshots}, saves {@code target/screenshots/<name>.png}, and a wide and dark one. */
    public Browser shoot(String name) {
        if (System.getProperty("filebus.screenshots") != null) {
            save(name);
            page.setViewportSize(1920, 1080);
            page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
            save(name + "-wide-dark");
            page.setViewportSize(1280, 800);
            page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.LIGHT));
        }
        return this;
    }

    private void save(String name) {
        page.evaluate("scrollTo(0, 0)");
        page.screenshot(new Page.ScreenshotOptions()
                .setPath(Path.of("target/screenshots", name + ".png"))
                .setAnimations(ScreenshotAnimations.DISABLED)
                .setFullPage(true));
    }

    @Override
    public void close() {
        save("last");
        context.close();
        assertThat(faults).as("errors in the browser").isEmpty();
    }
}
