package io.filebus.server;

import io.filebus.home.Environment;
import io.filebus.home.Home;
import io.filebus.home.Node;
import io.filebus.home.Proxies;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.LogManager;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;

/** Starts Payara Micro in this process, with the broker and the application, and returns when it is stopping. */
public final class Launcher {
    private final Node.Options options;
    private final Environment environment;
    private final Home home;

    public Launcher(Node.Options options, Environment environment) {
        this.options = options;
        this.environment = environment;
        this.home = options.home();
    }

    // The lock and the connection last as long as the process, which is still shutting down when this returns.
    public void serve(PrintWriter out) throws StartException, IOException, InterruptedException {
        HomeLock lock = HomeLock.take(home, "Stop that one, or choose another with --home.");
        checkFree("--port", options.port());
        checkBroker();
        FileUtils.cleanDirectory(home.work().toFile());
        checkProxies();
        Files.createDirectories(home.scratch());
        configureLog();

        StoreAddress store = StoreAddress.of(home, environment);
        Connection keepsH2Open = store.connect();
        store.migrate();

        String secretKey = environment.get("SECRET_KEY").orElse(home.key("secret"));
        Node node = Node.begin(options, environment, home.key("node").substring(0, 8), secretKey, new StoreSource());
        var stop = new Stop(node, lock, keepsH2Open);
        Runtime.getRuntime().addShutdownHook(stop);
        StoreSource.use(store);
        Optional<Tls> tls = Tls.prepare(home, environment);
        try {
            boot(tls);
            stop.takeOverPayarasHook();
            if (tls.isPresent() && node.started()) {
                tls.get().prove(options);
            }
        } finally {
            if (tls.isPresent()) {
                Files.delete(tls.get().copy());
            }
        }
        if (node.started()) {
            out.println("Filebus is ready at " + address());
            out.println("Home: " + home.path());
        }
        // A generated password is shown even after a failure, since it is stored and will not be made again.
        node.announcements().forEach(out::println);
        out.flush();
        if (!node.started()) {
            throw new StartException("The application did not start: "
                    + FirstError.get().orElse("no error was logged") + " (see " + home.logs() + ")");
        }
        node.awaitStopping();
    }

    private void checkBroker() throws StartException {
        Integer port = options.brokerPort();
        if (port == null) {
            return;
        }
        if (environment.get("BROKER_URL").isPresent()) {
            throw new StartException("--broker-port opens the embedded broker, but FILEBUS_BROKER_URL names another.");
        }
        if (environment.get("BROKER_USER").isEmpty()
                || environment.get("BROKER_PASSWORD").isEmpty()) {
            throw new StartException("--broker-port needs FILEBUS_BROKER_USER and FILEBUS_BROKER_PASSWORD.");
        }
        checkFree("--broker-port", port);
    }

    private void checkProxies() throws StartException {
        try {
            Proxies.of(environment);
        } catch (IllegalArgumentException e) {
            throw new StartException(String.valueOf(e.getMessage()));
        }
    }

    private void checkFree(String option, int port) throws StartException {
        try (var socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(options.host(), port));
        } catch (IOException | IllegalArgumentException e) {
            throw new StartException(
                    "Cannot listen on " + options.host() + ", port " + port + " (choose another with " + option + ")",
                    e);
        }
    }

    private void configureLog() throws IOException {
        String logs = home.logs().toString().replace("\\", "/").replace("%", "%%");
        Path file = configuration(List.of("logging.properties"), Map.of("@logs@", escaped(logs)));
        System.setProperty("java.util.logging.config.file", file.toString());
        System.setProperty("java.util.logging.manager", LastingLog.class.getName());
        LogManager.getLogManager().readConfiguration();
        // Payara and its libraries also print. The command line has kept the real streams for its own few lines.
        var printed = new PrintStream(home.logs().resolve("console.log").toFile(), StandardCharsets.UTF_8);
        System.setOut(printed);
        System.setErr(printed);
    }

    /** Properties files are read as Latin-1. */
    private static String escaped(String value) {
        var escaped = new StringBuilder();
        value.chars().forEach(c -> escaped.append(c < 128 ? Character.toString(c) : "\\u%04x".formatted(c)));
        return escaped.toString();
    }

    private void boot(Optional<Tls> tls) throws StartException, IOException {
        silenceUnsafeWarning();
        Tls.trustWhatJavaTrusts();
        Map<String, String> marks = new HashMap<>(Map.of(
                "@host@",
                InetAddress.getByName(options.host()).getHostAddress(),
                "@listener@",
                environment.scheme() + "-listener"));
        List<String> parts = new ArrayList<>(List.of("pre-boot.txt"));
        tls.ifPresent(key -> {
            parts.add("https.txt");
            marks.put("@keystore@", key.copy().toString().replace("\\", "/"));
            marks.put("@password@", key.password());
        });
        if (environment.get("TRUSTED_PROXIES").isPresent()) {
            parts.add("proxy.txt");
        }
        Path commands = configuration(parts, marks);
        String root = Files.createDirectories(home.work().resolve("payara")).toString();
        try {
            Micro.boot(
                    "--nohazelcast",
                    "--disablephonehome",
                    tls.isPresent() ? "--sslport" : "--port",
                    Integer.toString(options.port()),
                    "--prebootcommandfile",
                    commands.toString(),
                    "--rootdir",
                    root);
        } catch (Exception e) {
            throw new StartException("Payara Micro did not start", e);
        }
    }

    /** From Java 24 the JVM warns that Artemis's libraries use Unsafe, and a manifest cannot give the flag that allows it. */
    private static void silenceUnsafeWarning() {
        try {
            Field warned = Class.forName("sun.misc.Unsafe").getDeclaredField("memoryAccessWarned");
            warned.setAccessible(true);
            warned.setBoolean(null, true);
        } catch (ReflectiveOperationException e) {
            // This JVM has no such warning.
        }
    }

    /** Joins files of {@code server-config} in the work folder, under the first one's name and with their marks replaced. */
    private Path configuration(List<String> names, Map<String, String> marks) throws IOException {
        var joined = new StringBuilder();
        for (String name : names) {
            joined.append(IOUtils.resourceToString("/server-config/" + name, StandardCharsets.UTF_8));
        }
        String text = joined.toString();
        for (var mark : marks.entrySet()) {
            text = text.replace(mark.getKey(), mark.getValue());
        }
        return Files.writeString(home.work().resolve(names.getFirst()), text);
    }

    private String address() {
        String host = options.host().contains(":") ? "[" + options.host() + "]" : options.host();
        return environment.scheme() + "://" + host + ":" + options.port() + "/";
    }
}
