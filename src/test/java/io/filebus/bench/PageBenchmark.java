package io.filebus.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.filebus.testing.Database;
import io.filebus.testing.Feed;
import io.filebus.testing.Server;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Prints how long each page takes to answer with 100,000 runs and a million ledger records. The store is the embedded
 * one unless another is given.
 */
final class PageBenchmark {
    private static final int WARM_UPS = 3;
    private static final int ROUNDS = 5;
    private static final long RUN = FullStore.BASE + 50_000;
    /** A {@code #} is the round's number, since H2 remembers the answer to a query that it has just had. */
    private static final List<String> PAGES = List.of(
            "/",
            "/?by=hour",
            "/?by=minute",
            "/incidents.xhtml",
            "/projects.xhtml",
            "/connections.xhtml",
            "/project.xhtml?name=feed0",
            "/project.xhtml?name=feed7",
            "/project-state.xhtml?name=feed0",
            "/project-history.xhtml?name=feed0",
            "/start.xhtml?project=feed0",
            "/runs.xhtml",
            "/runs.xhtml?from=1001",
            "/runs.xhtml?project=feed0",
            "/runs.xhtml?status=succeeded",
            "/runs.xhtml?project=feed7&status=failed",
            "/runs.xhtml?project=feed0&status=cancelled",
            "/run.xhtml?id=" + RUN,
            "/run.xhtml?tab=files&id=" + RUN,
            "/files.xhtml",
            "/files.xhtml?from=1001",
            "/files.xhtml?project=feed0",
            "/files.xhtml?state=loaded",
            "/files.xhtml?state=skipped",
            "/files.xhtml?state=refused",
            "/files.xhtml?project=feed7&state=loaded",
            "/files.xhtml?project=feed0&state=held",
            "/files.xhtml?name=orders",
            "/files.xhtml?name=orders-12345#.csv",
            "/files.xhtml?name=nowhere#",
            "/files.xhtml?name=S-1234#&project=feed0&state=loaded",
            "/file.xhtml?id=" + (FullStore.BASE + 500_000));

    private final HttpClient browser = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .cookieHandler(new CookieManager())
            .build();
    private final String url;

    PageBenchmark(String url) {
        this.url = url;
    }

    static void run(Database postgres) throws Exception {
        try (var server = new Server().withJavaOptions("-Xmx512m")) {
            Database store = postgres != null ? postgres : FullStore.embeddedIn(server);
            if (postgres != null) {
                server.withStore(store);
            }
            Feed feed = loadOneFile(server.start());
            server.stop();
            try (var connection = store.connect()) {
                new FullStore(connection).fill();
            }
            new PageBenchmark(server.start().url()).print();
            printLoadAndIdle(server, feed);
        }
    }

    private static Feed loadOneFile(Server server) {
        var feed = new Feed(server).manual("");
        feed.drop("orders.csv", "id,customer,amount\n" + "1,Northwind,12.50\n".repeat(60));
        feed.runWell();
        feed.awaitTree("processed/orders.csv");
        for (int i = 0; i < FullStore.PROJECTS; i++) {
            server.rest()
                    .put("/projects/feed" + i, "{'operators':[" + feed.input("") + "," + Feed.BUS + "]}")
                    .ok();
        }
        return feed;
    }

    /** A query that walks a project's whole past would show here, though on no page. */
    private static void printLoadAndIdle(Server server, Feed feed) throws Exception {
        var files = new AtomicInteger();
        double run = Race.seconds(() -> {
            feed.drop(files.incrementAndGet() + ".csv", "id,customer,amount\n" + files + ",Northwind,1.50\n");
            return () ->
                    server.rest().post("/projects/feed0/runs?wait=true", "").ok();
        })[0];
        Duration idle = Duration.ofSeconds(20);
        Duration before = server.process().info().totalCpuDuration().orElseThrow();
        Thread.sleep(idle);
        Duration used = server.process().info().totalCpuDuration().orElseThrow().minus(before);
        System.out.printf(
                Locale.ROOT,
                "A run of one small file: %.0f ms. Idle: %d%% of a core.%n",
                run * 1000,
                100 * used.toMillis() / idle.toMillis());
    }

    void print() throws IOException, InterruptedException {
        browser.send(
                HttpRequest.newBuilder(URI.create(url + "/login.xhtml"))
                        .header("Content-Type", "application/x-www-form-urlencoded")
                        .POST(HttpRequest.BodyPublishers.ofString("username=admin&password=" + Server.PASSWORD))
                        .build(),
                HttpResponse.BodyHandlers.discarding());
        System.out.println("| Page | First, ms | Median, ms | Least, ms |\n|---|---:|---:|---:|");
        for (String page : PAGES) {
            long[] millis = new long[WARM_UPS + ROUNDS];
            for (int i = 0; i < millis.length; i++) {
                millis[i] = time(page.replace("#", "" + i));
            }
            Arrays.sort(millis, WARM_UPS, millis.length);
            System.out.println("| `" + page + "` | " + millis[0] + " | " + millis[WARM_UPS + ROUNDS / 2] + " | "
                    + millis[WARM_UPS] + " |");
        }
    }

    private long time(String page) throws IOException, InterruptedException {
        long start = System.nanoTime();
        var answer = browser.send(
                HttpRequest.newBuilder(URI.create(url + page)).build(), HttpResponse.BodyHandlers.ofString());
        assertThat(answer.statusCode()).as(page).isEqualTo(200);
        return Duration.ofNanos(System.nanoTime() - start).toMillis();
    }
}
