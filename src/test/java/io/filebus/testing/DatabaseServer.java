package io.filebus.testing;

import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** A database server from the system's packages, on a free loopback port, with its data in a temporary folder. */
public abstract class DatabaseServer implements AutoCloseable {
    static final boolean ROOT = System.getProperty("user.name").equals("root");

    /** Servers refuse to run as root, so root runs them as this user. */
    static final String PLAIN_USER = "nobody";

    final Path folder;
    private final int port;
    private final AtomicInteger databases = new AtomicInteger();
    private Process process;

    DatabaseServer() {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
            folder = Files.createTempDirectory("filebus-database");
            if (ROOT) {
                var users = folder.getFileSystem().getUserPrincipalLookupService();
                Files.setOwner(folder, users.lookupPrincipalByName(PLAIN_USER));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    /** The command that runs the server in the foreground. */
    abstract List<String> serve();

    /** Asks the server to end now, without waiting for its clients. */
    abstract void interrupt(Process server);

    /** Ends the server without saving anything. */
    abstract void abort(Process server);

    /** A database that exists from the start. */
    abstract Database first();

    abstract Database database(String name);

    public int port() {
        return port;
    }

    /** A new, empty database. */
    public Database database() {
        String name = "test" + databases.incrementAndGet();
        first().execute("CREATE DATABASE " + name);
        return database(name);
    }

    /** Starts the server, on the same port and data as before, and waits until it answers. */
    public synchronized void start() {
        if (process != null) {
            return;
        }
        Process started = launch(serve());
        process = started;
        await().atMost(Duration.ofMinutes(2))
                .ignoreExceptionsInstanceOf(SQLException.class)
                .until(() -> {
                    if (!started.isAlive()) {
                        throw new IllegalStateException("The database server ended: " + log());
                    }
                    first().connect().close();
                    return true;
                });
    }

    /** Sends a signal, such as STOP or CONT, to all of the server's processes. */
    public synchronized void signal(String name) {
        Stream.concat(Stream.of(process.toHandle()), Stream.of(process).flatMap(Process::descendants))
                .forEach(each ->
                        Server.unchecked(() -> new ProcessBuilder("sh", "-c", "kill -" + name + " " + each.pid())
                                .start()
                                .waitFor()));
    }

    public void stop() {
        end(this::interrupt);
    }

    private synchronized void end(Consumer<Process> signal) {
        if (process != null) {
            signal.accept(process);
            process.onExit().join();
            process = null;
        }
    }

    /** Stops the server and deletes its data. */
    @Override
    public synchronized void close() {
        end(this::abort);
        if (Files.exists(folder)) {
            try (Stream<Path> files = Files.walk(folder)) {
                files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    void run(String... command) {
        if (launch(List.of(command)).onExit().join().exitValue() != 0) {
            throw new IllegalStateException(command[0] + " failed: " + log());
        }
    }

    /** The program in one of the folders or on the PATH. Without it the test is skipped, unless all are required. */
    static Path program(String name, List<Path> folders) {
        Stream<Path> path =
                Stream.of(System.getenv("PATH").split(File.pathSeparator)).map(Path::of);
        return Stream.concat(folders.stream(), path)
                .map(each -> each.resolve(name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> {
                    if (Boolean.getBoolean("filebus.requireAll")) {
                        throw new IllegalStateException(name + " is not installed, and filebus.requireAll is set");
                    }
                    System.err.println("Test skipped: " + name + " is not installed");
                    return Assumptions.abort(name + " is not installed");
                });
    }

    private Process launch(List<String> command) {
        List<String> line = new ArrayList<>();
        if (ROOT) {
            line.addAll(List.of("setpriv", "--reuid", PLAIN_USER, "--regid", "65534", "--clear-groups"));
        }
        line.addAll(command);
        try {
            return new ProcessBuilder(line)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(
                            folder.resolve("log").toFile()))
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** All that the server has logged. */
    public String log() {
        try {
            return Files.readString(folder.resolve("log"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
