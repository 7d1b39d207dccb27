package io.filebus.server;

import io.filebus.home.Environment;
import io.filebus.home.FileNames;
import io.filebus.home.Home;
import io.filebus.home.LaunchedNode;
import io.filebus.home.Node;
import io.filebus.home.Proxies;
import io.filebus.project.Url;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.sql.Connection;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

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
    public void serve(PrintWriter out, PrintWriter err) throws StartException, IOException, InterruptedException {
        HomeLock lock = HomeLock.take(home, "Stop that one, or choose another with --home.");
        checkFree("--port", options.port());
        checkBroker();
        checkProxies();
        var work = new WorkFiles(home);
        ServerLog.open(home, work);
        var micro = new Micro(work);

        StoreAddress store = StoreAddress.of(home, environment);
        String secretKey = environment.get("SECRET_KEY").orElse(home.key("secret"));
        Connection keepsH2Open = upgrade(store, secretKey);

        String id = home.key("node").substring(0, 8);
        var node = new Node(options, environment, id, Installation.id(store, home), secretKey, new StoreSource());
        NodeLock.take(store, node);
        LaunchedNode.set(node);
        new Watchdog(node, err).start();
        var stop = new Stop(node, lock, keepsH2Open);
        Runtime.getRuntime().addShutdownHook(stop);
        StoreSource.use(store);
        Optional<Tls> tls = Tls.prepare(home, environment);
        try {
            micro.boot(node, tls);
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
            out.println("Filebus is ready at " + node.address(options.host()) + "/");
            out.println("Home: " + home.path());
            FileNames.limit().ifPresent(limit -> out.println(StringUtils.capitalize(limit) + "."));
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

    /** Returns an open connection to the store. */
    private static Connection upgrade(StoreAddress store, String secretKey) throws StartException {
        Connection connection = store.connect();
        store.migrate();
        boolean closed = ClearSecrets.remove(store, secretKey) && store.embedded();
        return closed ? store.connect() : connection;
    }

    /** Artemis would quote a URL that it cannot read, with its passwords. */
    private static void checkBrokerUrl(String url) throws StartException {
        try {
            var uri = new URI(url);
            if ("tcp".equals(uri.getScheme())
                    && uri.getHost() != null
                    && uri.getUserInfo() == null
                    && (uri.getRawQuery() == null || uri.getRawQuery().matches("(\\w+=[^&;]*+[&;]?)*+"))) {
                return;
            }
        } catch (URISyntaxException e) {
            // It is refused below.
        }
        throw new StartException("FILEBUS_BROKER_URL must be tcp://host:port?name=value, with special characters"
                + " percent-encoded and without a login; found " + new Url(url) + ".");
    }

    private void checkBroker() throws StartException {
        Optional<String> url = environment.get("BROKER_URL");
        if (url.isPresent()) {
            checkBrokerUrl(url.get());
        }
        Integer port = options.brokerPort();
        if (port == null) {
            return;
        }
        if (url.isPresent()) {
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
}
