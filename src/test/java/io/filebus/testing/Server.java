package io.filebus.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.filebus.fault.Failpoint;
import jakarta.jms.JMSContext;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;
import org.apache.commons.io.file.PathUtils;
import org.awaitility.core.ConditionTimeoutException;

/** The built jar, serving from a temporary home on a free loopback port. */
public final class Server implements AutoCloseable {
    public static final String TOKEN = "test-token";
    public static final String PASSWORD = "test-password";
    public static final Path JAR =
            Path.of(System.getProperty("filebus.jar", "target/filebus.jar")).toAbsolutePath();
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private static final Duration START = Duration.ofMinutes(4);
    private static final AtomicInteger NAMES = new AtomicInteger();

    /** Without the optimising compiler a start is quicker, but a real password hash would take a second. */
    private static final List<String> QUICK = List.of(
            "-Xmx512m",
            "-Xms384m",
            "-Xmn192m",
            "-XX:MetaspaceSize=256m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-Dfilebus.passwordIterations=1000",
            "-Dfilebus.haste=5");

    private static Server shared;
    private static List<String> usualOptions;

    private final Path folder = temporaryFolder();
    private final int port = freePort();
    private final int brokerPort = freePort();
    private final Map<String, String> environment =
            new HashMap<>(Map.of("FILEBUS_API_TOKEN", TOKEN, "FILEBUS_ADMIN_PASSWORD", PASSWORD, "LC_ALL", "C.UTF-8"));
    private final List<String> options = new ArrayList<>();
    private final List<String> properties = new ArrayList<>();
    private List<String> javaOptions;
    private final Thread cleanUp = new Thread(this::destroy);
    private Process process;

    /** A server that has not been started yet. */
    public Server() {
        Runtime.getRuntime().addShutdownHook(cleanUp);
    }

    /** The one server for all tests that do not stop it. It has the examples, and an open broker. */
    public static synchronized Server shared() {
        if (shared == null) {
            shared = new Server().with("--demo").withOpenBroker().start();
        }
        return shared;
    }

    /** A name that no other test uses. */
    public static String unique(String stem) {
        return stem + NAMES.incrementAndGet();
    }

    public Server with(String... more) {
        options.addAll(List.of(more));
        return this;
    }

    /** Sets {@code FILEBUS_<name>}, or with null unsets it. */
    public Server set(String name, String value) {
        environment.compute("FILEBUS_" + name, (key, old) -> value);
        return this;
    }

    public Server withJavaOptions(String... all) {
        javaOptions = List.of(all);
        return this;
    }

    public Server withLocale(String locale) {
        environment.put("LC_ALL", locale);
        return this;
    }

    public Server withProperty(String name, String value) {
        properties.add("-D" + name + "=" + value);
        return this;
    }

    public Server withStore(Database store) {
        return set("DB_URL", store.url()).set("DB_USER", store.user()).set("DB_PASSWORD", store.password());
    }

    /** Its broker takes the user {@code broker} with {@link #PASSWORD}. */
    public Server withOpenBroker() {
        return with("--broker-port", Integer.toString(brokerPort))
                .set("BROKER_USER", "broker")
                .set("BROKER_PASSWORD", PASSWORD);
    }

    public String brokerUrl() {
        return "tcp://127.0.0.1:" + brokerPort;
    }

    /** Sends text messages as an outside program would. */
    public void send(String queue, String... bodies) {
        try (var factory = new ActiveMQConnectionFactory(brokerUrl());
                JMSContext context = factory.createContext("broker", PASSWORD)) {
            for (String body : bodies) {
                context.createProducer().send(context.createQueue(queue), body);
            }
        }
    }

    /** Takes the text messages that are on a queue now. */
    public List<String> receiveAll(String queue) {
        try (var factory = new ActiveMQConnectionFactory(brokerUrl());
                JMSContext context = factory.createContext("broker", PASSWORD)) {
            int count = Collections.list((Enumeration<?>) unchecked(() ->
                            context.createBrowser(context.createQueue(queue)).getEnumeration()))
                    .size();
            var consumer = context.createConsumer(context.createQueue(queue));
            return Stream.generate(() -> consumer.receiveBody(String.class, 60_000))
                    .limit(count)
                    .toList();
        }
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    public int port() {
        return port;
    }

    public Path home() {
        return folder.resolve("home");
    }

    /** What its JVM takes for the system's temporary folder. */
    public Path systemTemp() {
        return folder.resolve("tmp");
    }

    /** The first file root. */
    public Path files() {
        return environment.containsKey("FILEBUS_FILE_ROOTS")
                ? Path.of(environment.get("FILEBUS_FILE_ROOTS").split(":", -1)[0])
                : home().resolve("files");
    }

    public Rest rest() {
        return new Rest(url(), TOKEN);
    }

    /** What runs call this node. */
    public String nodeId() {
        return unchecked(() -> Files.readString(home().resolve("keys/node")).substring(0, 8));
    }

    public Process process() {
        return process;
    }

    /** Starts the process, and does not wait for it. */
    public Server launch() {
        List<String> arguments = new ArrayList<>(List.of("--port", "" + port));
        arguments.addAll(options);
        process = unchecked(filebus("serve", arguments)
                .redirectOutput(Redirect.to(folder.resolve("console").toFile()))::start);
        return this;
    }

    /** Runs another command on this home, and returns its exit status, a space, and what it printed. */
    public String command(String name, String... arguments) {
        return unchecked(() -> {
            Process command = filebus(name, List.of(arguments)).start();
            String printed = new String(command.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            return command.waitFor() + " " + printed.strip();
        });
    }

    private ProcessBuilder filebus(String name, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(JAVA));
        command.addAll(javaOptions == null ? usualOptions() : javaOptions);
        command.addAll(properties);
        command.add("-Djava.io.tmpdir=" + unchecked(() -> Files.createDirectories(systemTemp())));
        command.addAll(
                List.of("-Dfilebus.failpoints=" + folder, "-jar", JAR.toString(), name, "--home", home().toString()));
        command.addAll(arguments);
        var builder = new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().keySet().removeIf(variable -> variable.startsWith("FILEBUS_"));
        builder.environment().putAll(environment);
        return builder;
    }

    /** With {@code filebus.shareClasses}, as in the whole suite, one start is spent on an archive that hastens all others. */
    static synchronized List<String> usualOptions() {
        if (usualOptions == null) {
            List<String> options = new ArrayList<>(QUICK);
            if (Boolean.getBoolean("filebus.shareClasses")) {
                Path classes = JAR.resolveSibling("test-servers.jsa");
                try (var trainer = new Server().with("--demo").withOpenBroker()) {
                    trainer.javaOptions = new ArrayList<>(QUICK);
                    trainer.javaOptions.add("-XX:ArchiveClassesAtExit=" + classes);
                    Rest rest = trainer.start().rest();
                    new Feed(trainer).manual("").drop("a.csv", "id,qty\n1,1\n");
                    for (var project : rest.get("/projects").array()) {
                        rest.post("/projects/" + project.getString("name") + "/runs?wait=true", "");
                    }
                    trainer.stop();
                }
                // The JVM passes over an archive that does not suit it, and would say so on the console.
                options.addAll(List.of("-XX:SharedArchiveFile=" + classes, "-Xlog:disable"));
            }
            usualOptions = options;
        }
        return usualOptions;
    }

    public Server start() {
        return launch().awaitReady();
    }

    public Server awaitReady() {
        try {
            await().atMost(START).until(() -> console().contains("is ready at") || !process.isAlive());
        } catch (ConditionTimeoutException e) {
            signal("QUIT");
            await().until(() -> console().contains("JNI global refs"));
        }
        assertThat(console()).as("the console; the log is:%n%s", log()).contains("is ready at");
        return this;
    }

    /** What the latest start has printed. */
    public String console() {
        return unchecked(() -> Files.readString(folder.resolve("console")));
    }

    public String log() {
        Path log = home().resolve("logs/filebus-0.log");
        return Files.exists(log) ? unchecked(() -> Files.readString(log)) : "";
    }

    /** Makes the server die, as by a kill, when it next comes to the point. */
    public void haltAt(Failpoint point) {
        unchecked(() -> Files.writeString(folder.resolve(point.name()), ""));
    }

    public int awaitExit() {
        await().atMost(START).until(() -> !process.isAlive());
        return process.exitValue();
    }

    /** Stops it as Ctrl-C does. */
    public void stop() {
        process.destroy();
        awaitExit();
    }

    public void kill() {
        process.destroyForcibly();
        awaitExit();
    }

    /** Sends a signal, such as STOP or CONT. */
    public void signal(String name) {
        assertThat(unchecked(() -> new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor()))
                .isZero();
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(cleanUp);
        destroy();
    }

    /** Leaves the log in {@code target/server-logs}. */
    private void destroy() {
        unchecked(() -> {
            if (process != null) {
                process.destroyForcibly().waitFor();
            }
            Files.writeString(
                    Files.createDirectories(Path.of("target/server-logs")).resolve(port + ".log"), log());
            return PathUtils.deleteDirectory(folder);
        });
    }

    public static int freePort() {
        return unchecked(() -> {
            try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            }
        });
    }

    private static Path temporaryFolder() {
        return unchecked(() -> Files.createTempDirectory("filebus-server").toRealPath());
    }

    public static <T> T unchecked(Callable<T> work) {
        try {
            return work.call();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
