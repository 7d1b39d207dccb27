package io.filebus.home;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** This process as a server: what the launcher tells the application, and what it hears back. */
public final class Node {
    private final Options options;
    private final Environment environment;
    private final String id;
    private final String installation;
    private final String secretKey;
    private final DataSource unpooledStore;
    private final List<String> announcements = new CopyOnWriteArrayList<>();
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final ReadWriteLock busy = new ReentrantReadWriteLock();
    private volatile boolean started;
    private volatile Supplier<Optional<String>> diagnosis = Optional::empty;

    /** The options of {@code filebus serve}. */
    public record Options(
            Home home, String host, int port, @Nullable Integer brokerPort, boolean demo) {}

    /** The id is the same at every start from one home. */
    public Node(
            Options options,
            Environment environment,
            String id,
            String installation,
            String secretKey,
            DataSource unpooledStore) {
        this.unpooledStore = unpooledStore;
        this.options = options;
        this.environment = environment;
        this.id = id;
        this.installation = installation;
        this.secretKey = secretKey;
    }

    /** This Filebus's version, from the jar's manifest. */
    public static String version() {
        return Objects.toString(Node.class.getPackage().getImplementationVersion(), "unknown");
    }

    public Options options() {
        return options;
    }

    public Home home() {
        return options.home();
    }

    public Environment environment() {
        return environment;
    }

    /** The URL of this server under a host's name or address, without a slash at its end. */
    public String address(String host) {
        return environment.scheme() + "://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + options.port();
    }

    public String id() {
        return id;
    }

    /** The same on all nodes of one store, and on no others. */
    public String installation() {
        return installation;
    }

    /** This installation's own queue of that name, so that others can use the same broker. */
    public String ownQueue(String name) {
        return name + "." + installation;
    }

    public String secretKey() {
        return secretKey;
    }

    /** Whether the store is H2 in the home, and not PostgreSQL. */
    public boolean hasEmbeddedStore() {
        return environment.get("DB_URL").isEmpty();
    }

    public DataSource unpooledStore() {
        return unpooledStore;
    }

    /** Adds a line to what the launcher prints at the end of the start. */
    public void announce(String line) {
        announcements.add(line);
    }

    public List<String> announcements() {
        return List.copyOf(announcements);
    }

    public void markStarted() {
        started = true;
    }

    public boolean started() {
        return started && !stopping();
    }

    /** The diagnosis must not wait for anything. */
    public void diagnoseWith(Supplier<Optional<String>> diagnosis) {
        this.diagnosis = diagnosis;
    }

    /** What is broken at present that a restart would fix. */
    public Optional<String> damage() {
        return diagnosis.get();
    }

    public void markStopping() {
        stopping.countDown();
    }

    public boolean stopping() {
        return stopping.getCount() == 0;
    }

    public void awaitStopping() throws InterruptedException {
        stopping.await();
    }

    /** Does work that a stop waits for, unless the node is stopping already. */
    public void unlessStopping(Runnable work) {
        if (busy.readLock().tryLock()) {
            try {
                if (!stopping()) {
                    work.run();
                }
            } finally {
                busy.readLock().unlock();
            }
        }
    }

    /** Whether all such work has ended in time. */
    public boolean awaitIdle(Duration patience) throws InterruptedException {
        return busy.writeLock().tryLock(patience.toMillis(), TimeUnit.MILLISECONDS);
    }
}
