package io.filebus.service;

import io.filebus.connection.Broker;
import io.filebus.connection.DatabaseWatch;
import io.filebus.connection.Site;
import io.filebus.connection.sftp.Handshake;
import io.filebus.connection.sftp.SftpSessions;
import io.filebus.database.H2Url;
import io.filebus.fault.Faults;
import io.filebus.folder.Folder;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.NotFoundException;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.Saved;
import io.filebus.project.Connection;
import io.filebus.project.ConnectionUse;
import io.filebus.project.InvalidException;
import io.filebus.project.Project;
import io.filebus.project.Url;
import io.filebus.runtime.ProjectsChanged;
import io.filebus.security.Caller;
import io.filebus.store.ConnectionStore;
import io.filebus.store.ProjectStore;
import io.filebus.store.Role;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.event.Event;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What users do with connections. No secret comes back out. */
@ApplicationScoped
public class Connections {
    /** Whether a connection works, and what was found or what is wrong. */
    public record Trial(boolean ok, String message) {}

    @Inject
    private Caller caller;

    @Inject
    private Store store;

    @Inject
    private ConnectionStore connections;

    @Inject
    private ProjectStore projects;

    @Inject
    private ProjectMemory memory;

    @Inject
    private Site site;

    @Inject
    private DatabaseWatch databases;

    @Inject
    private Broker broker;

    @Inject
    private SftpSessions sessions;

    @Inject
    private Event<ProjectsChanged> changed;

    public List<Saved<Connection>> list() {
        caller.require(Role.VIEWER);
        return connections.all();
    }

    public Optional<Saved<Connection>> find(String name) {
        caller.require(Role.VIEWER);
        return connections.find(name);
    }

    public Saved<Connection> get(String name) {
        return find(name).orElseThrow(() -> new NotFoundException("connection", name));
    }

    /** The projects that name the connection, outright or through the values that their parameters are known to take. */
    public List<String> users(String name) {
        caller.require(Role.VIEWER);
        return users(name, use -> true);
    }

    private List<String> users(String name, Predicate<ConnectionUse> counts) {
        return projects.all().stream()
                .filter(project -> ConnectionUse.all(project.document()).stream()
                        .filter(counts)
                        .anyMatch(use -> reached(project, use.connection()).contains(name)))
                .map(Saved::name)
                .toList();
    }

    private Set<String> reached(Saved<Project> project, String setting) {
        return setting.contains("${")
                ? Fillings.of(setting, project.document(), memory.parameters(project))
                : Set.of(setting);
    }

    /** A secret that the document leaves out is kept, or is refused if that would go elsewhere. A new folder is created. */
    public Saved<Connection> save(String name, Connection connection) {
        return save(name, connection, "saved connection");
    }

    public Saved<Connection> importDocument(String name, Connection connection) {
        return save(name, connection, "imported connection");
    }

    private Saved<Connection> save(String name, Connection connection, String deed) {
        caller.require(Role.ADMINISTRATOR);
        Names.check(name);
        checkType(name, connection);
        Connection whole = withStoredSecrets(name, connection);
        check(whole);
        if (whole instanceof Connection.Folder folder && folder.sftp() == null) {
            create(folder);
        }
        if (isStored(name, whole)) {
            return get(name);
        }
        Saved<Connection> saved = store.fromTransaction(() -> {
            caller.did(deed, name);
            return connections.save(name, whole, caller.name());
        });
        changed.fire(new ProjectsChanged());
        return saved;
    }

    private void checkType(String name, Connection next) {
        if (connections
                .find(name)
                .filter(stored -> !next.getClass().isInstance(stored.document()))
                .isPresent()) {
            List<String> users = users(name, use -> !use.kind().isInstance(next));
            if (!users.isEmpty()) {
                throw new ConflictException(usedBy(name, users) + ", so its type cannot change.");
            }
        }
    }

    private static String usedBy(String name, List<String> users) {
        return "The connection " + name + " is used by " + String.join(", ", users);
    }

    private boolean isStored(String name, Connection whole) {
        try {
            return connections.unlock(name).equals(Optional.of(whole));
        } catch (InvalidException e) {
            // Its secret was sealed under another key, and is being entered again.
            return false;
        }
    }

    private Connection withStoredSecrets(String name, Connection given) {
        Connection bare = given.withoutSecrets();
        Connection stored = bare;
        try {
            stored = connections.unlock(name).orElse(bare);
        } catch (InvalidException e) {
            // Its secrets were sealed under another key. Any that is given is being entered again.
            if (KeptSecrets.typed(given).equals(bare)) {
                throw e;
            }
        }
        return KeptSecrets.fill(given, stored);
    }

    private void check(Connection connection) {
        switch (connection) {
            case Connection.Folder folder -> {
                if (folder.sftp() != null) {
                    Handshake.check(folder.sftp());
                }
                if (folder.encodingHint() != null
                        && Charset.availableCharsets().values().stream()
                                .noneMatch(charset -> charset.name().equalsIgnoreCase(folder.encodingHint())
                                        || charset.aliases().contains(folder.encodingHint()))) {
                    throw new InvalidException("encodingHint", "there is no charset " + folder.encodingHint());
                }
            }
            case Connection.Database database -> {
                if (!database.url().startsWith("jdbc:")) {
                    throw new InvalidException("url", "expected a JDBC URL, such as jdbc:postgresql://localhost/erp");
                }
                checkWhole(database.url());
                if (H2Url.matches(database.url())) {
                    H2Url.confine(database.url(), site.roots());
                }
            }
            case Connection.Queue queue -> {
                if (!queue.url().startsWith("tcp://")) {
                    throw new InvalidException("url", "expected tcp://host:port");
                }
                checkWhole(queue.url());
                if (new Url(queue.url()).hasLogin()) {
                    throw new InvalidException("url", "give the login in user and password, not before the host");
                }
            }
        }
    }

    private static void checkWhole(String url) {
        if (url.contains(Url.HIDDEN)) {
            throw new InvalidException("url", "the address has changed, so give its password again");
        }
    }

    private void create(Connection.Folder folder) {
        try {
            Path base = site.folder(folder).base();
            if (!Files.isDirectory(base)) {
                Files.createDirectories(base);
            }
        } catch (IOException e) {
            throw new InvalidException("path", Folder.explain(e));
        }
    }

    public void delete(String name) {
        caller.require(Role.ADMINISTRATOR);
        List<String> users = users(name);
        if (!users.isEmpty()) {
            throw new ConflictException(usedBy(name, users) + ".");
        }
        store.inTransaction(() -> {
            connections.delete(name);
            caller.did("deleted connection", name);
        });
    }

    public Trial test(String name) {
        caller.require(Role.OPERATOR);
        return trial(name, connections.unlock(name).orElseThrow(() -> new NotFoundException("connection", name)));
    }

    /** Tries a document before it is saved under the name. */
    public Trial test(String name, Connection draft) {
        caller.require(Role.ADMINISTRATOR);
        Connection whole = withStoredSecrets(name, draft);
        check(whole);
        return whole instanceof Connection.Folder folder && folder.sftp() == null && isMissing(folder)
                ? new Trial(true, "The folder is not there yet. Saving creates it.")
                : trial(name, whole);
    }

    private boolean isMissing(Connection.Folder folder) {
        try {
            return Files.notExists(site.folder(folder).base());
        } catch (IOException e) {
            throw new InvalidException("path", Folder.explain(e));
        }
    }

    private Trial trial(String name, Connection connection) {
        try {
            return new Trial(
                    true,
                    switch (connection) {
                        case Connection.Folder folder -> tryFolder(folder);
                        case Connection.Database database -> {
                            try (var jdbc = databases.connect(name, database)) {
                                yield "Connected to " + jdbc.getMetaData().getDatabaseProductName() + " "
                                        + jdbc.getMetaData().getDatabaseProductVersion() + ".";
                            }
                        }
                        case Connection.Queue queue -> {
                            try (JMSContext context = broker.open(queue)) {
                                context.commit();
                                yield "Connected to the broker.";
                            }
                        }
                    });
        } catch (IOException | SQLException | RuntimeException e) {
            return new Trial(false, Faults.explain(e));
        }
    }

    private String tryFolder(Connection.Folder connection) throws IOException {
        String key = connection.sftp() == null ? null : sessions.hostKey(connection.sftp());
        Path folder = site.folder(connection).base();
        try (Stream<Path> entries = Files.list(folder)) {
            if (key != null) {
                return folder + " can be read. " + connection.sftp() + " has the host key " + key + ".";
            }
            return folder
                    + (entries.findAny().isEmpty() ? " is empty, and" : "")
                    + (Files.isWritable(folder)
                            ? " can be read and written."
                            : " can be read, but files cannot be moved or written there.");
        }
    }
}
