package io.filebus.server;

import fish.payara.micro.boot.PayaraMicroLauncher;
import io.filebus.home.Environment;
import io.filebus.home.Home;
import io.filebus.home.Node;
import java.io.IOException;
import java.io.InputStream;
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
import java.util.Map;
import java.util.Objects;
import java.util.logging.LogManager;
import org.apache.commons.io.FileUtils;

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
        HomeLock lock = HomeLock.take(home);
        checkFree("--port", options.port());
        checkBroker();
        FileUtils.cleanDirectory(home.work().toFile());
        Files.createDirectories(home.scratch());
        configureLog();

        StoreAddress store = StoreAddress.of(home, environment);
        Connection keepsH2Open = store.connect();
        store.migrate();

        String secretKey = environment.get("SECRET_KEY").orElse(home.key("secret"));
        Node node = Node.begin(options, environment, home.key("node").substring(0, 8), secretKey);
        Runtime.getRuntime().addShutdownHook(new Stop(node, lock, keepsH2Open));
        boot(store);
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
        Path file = configuration("logging.properties", Map.of("@logs@", escaped(logs)));
        System.setProperty("java.util.logging.config.file", file.toString());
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

    private void boot(StoreAddress store) throws StartException, IOException {
        System.setProperty(
                "filebus.store.class",
                store.embedded() ? "org.h2.jdbcx.JdbcDataSource" : "org.postgresql.ds.PGSimpleDataSource");
        System.setProperty("filebus.store.url", store.url());
        System.setProperty("filebus.store.user", store.user());
        System.setProperty("filebus.store.password", store.password());

        silenceUnsafeWarning();
        Path commands = configuration(
                "pre-boot.txt",
                Map.of("@host@", InetAddress.getByName(options.host()).getHostAddress()));
        String root = Files.createDirectories(home.work().resolve("payara")).toString();
        try {
            PayaraMicroLauncher.create(new String[] {
                "--nohazelcast",
                "--disablephonehome",
                "--port",
                Integer.toString(options.port()),
                "--prebootcommandfile",
                commands.toString(),
                "--rootdir",
                root
            });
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

    /** Writes a file of {@code server-config} to the work folder, with its marks replaced. */
    private Path configuration(String name, Map<String, String> marks) throws IOException {
        try (InputStream in = Objects.requireNonNull(Launcher.class.getResourceAsStream("/server-config/" + name))) {
            String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
            for (var mark : marks.entrySet()) {
                text = text.replace(mark.getKey(), mark.getValue());
            }
            return Files.writeString(home.work().resolve(name), text);
        }
    }

    private String address() {
        String host = options.host().contains(":") ? "[" + options.host() + "]" : options.host();
        return "http://" + host + ":" + options.port() + "/";
    }

    /** Tells the workers to hand their runs back, while Payara's own hook waits for them. */
    private static final class Stop extends Thread {
        private final Node node;

        @SuppressWarnings("unused") // Held so that the garbage collector does not close them.
        private final AutoCloseable[] held;

        Stop(Node node, AutoCloseable... held) {
            super("filebus-stop");
            this.node = node;
            this.held = held;
        }

        @Override
        public void run() {
            node.markStopping();
        }
    }
}
