package io.filebus.bench;

import io.filebus.bench.Race.Timed;
import io.filebus.testing.Feed;
import io.filebus.testing.Server;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Whole processes, from their start. */
final class ProcessRaces {
    private ProcessRaces() {}

    static void commands(Path data) throws Exception {
        Path file = Shape.orders("", 100, Shape.Dialect.PLAIN).write(data.resolve("small.csv"), Shape.Dialect.PLAIN, 1);
        for (String command : List.of("detect", "read")) {
            Race.report(
                    "`filebus " + command + "` on a small CSV",
                    Race.seconds(() -> () -> Race.execute("bin/filebus", command, file))[0],
                    "the goal",
                    0.7);
        }
    }

    /** Each start is from a home that has been used before, and ends when {@code /health/ready} or a page answers. */
    static void start(Path data) throws Exception {
        Path war = data.resolve("ROOT.war");
        try (var zip = new ZipOutputStream(Files.newOutputStream(war))) {
            zip.putNextEntry(new ZipEntry("index.html"));
        }
        Path commands = Files.writeString(
                data.resolve("loopback.txt"),
                "set configs.config.server-config.network-config.network-listeners.network-listener.http-listener.address=127.0.0.1\n");
        Path micro = Path.of(fish.payara.micro.PayaraMicro.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        int port = Server.freePort();
        double[] seconds = Race.seconds(
                () -> starting(
                        port, "/health/ready", "bin/filebus", "serve", "--home", data.resolve("home"), "--port", port),
                () -> starting(
                        port,
                        "/index.html",
                        Server.JAVA,
                        "-jar",
                        micro,
                        "--nohazelcast",
                        "--disablephonehome",
                        "--prebootcommandfile",
                        commands,
                        "--port",
                        port,
                        war));
        Race.report("Start to ready", seconds[0], "Payara Micro with an empty WAR", seconds[1]);
    }

    private static Timed starting(int port, String path, Object... command) {
        var process = new AtomicReference<Process>();
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .build();
        HttpClient http = HttpClient.newHttpClient();
        Timed start = () -> {
            process.set(Race.quiet(command).start());
            Feed.soon()
                    .ignoreExceptions()
                    .until(() -> http.send(request, HttpResponse.BodyHandlers.discarding())
                                    .statusCode()
                            == 200);
        };
        return start.then(() -> {
            process.get().destroy();
            process.get().waitFor();
        });
    }
}
