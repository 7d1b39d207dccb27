package io.filebus.store;

import io.filebus.ledger.Saved;
import io.filebus.project.Connection;
import io.filebus.project.Project;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The projects and connections at one revision. Immutable. */
public final class Configuration {
    static final Configuration NONE = new Configuration(-1, List.of(), List.of());

    /** A connection without its secrets, and the whole document encrypted; empty if it has no secrets. */
    record StoredConnection(Saved<Connection> shown, String sealed) {}

    private final long revision;
    private final Map<String, Saved<Project>> projects = new LinkedHashMap<>();
    private final Map<String, StoredConnection> connections = new LinkedHashMap<>();

    Configuration(long revision, List<Saved<Project>> projects, List<StoredConnection> connections) {
        this.revision = revision;
        projects.forEach(project -> this.projects.put(project.name(), project));
        connections.forEach(
                connection -> this.connections.put(connection.shown().name(), connection));
    }

    /** Rises whenever a project or a connection is saved or deleted. */
    public long revision() {
        return revision;
    }

    /** By name, without the deleted ones. */
    public List<Saved<Project>> projects() {
        return List.copyOf(projects.values());
    }

    public Optional<Saved<Project>> project(String name) {
        return Optional.ofNullable(projects.get(name));
    }

    /** By name, without their secrets. */
    public List<Saved<Connection>> connections() {
        return connections.values().stream().map(StoredConnection::shown).toList();
    }

    Optional<StoredConnection> connection(String name) {
        return Optional.ofNullable(connections.get(name));
    }
}
