package io.filebus.web;

import io.filebus.connection.Site;
import io.filebus.project.Connection;
import io.filebus.service.Connections;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code /connections.xhtml} */
@Named
@ViewScoped
public class ConnectionsPage implements Serializable {
    private static final long serialVersionUID = 1;

    /** A connection, with the projects that use it. */
    public record Row(String name, String kind, String place, List<String> users) {}

    @Inject
    private Connections connections;

    @Inject
    private Site site;

    private final Map<String, Connections.Trial> trials = new HashMap<>();
    private transient @Nullable List<Row> rows;

    public List<Row> getRows() {
        if (rows == null) {
            rows = connections.list().stream()
                    .map(saved -> new Row(
                            saved.name(),
                            ConnectionPage.kind(saved.document()),
                            place(saved.document()),
                            connections.users(saved.name())))
                    .toList();
        }
        return rows;
    }

    private String place(Connection connection) {
        return switch (connection) {
            case Connection.Folder folder ->
                folder.sftp() == null ? fullPath(folder) : folder.sftp() + " " + folder.path();
            case Connection.Database database -> database.url();
            case Connection.Queue queue -> queue.url();
        };
    }

    private String fullPath(Connection.Folder folder) {
        try {
            return site.folder(folder).base().toString();
        } catch (IOException e) {
            return folder.path();
        }
    }

    public void test(String name) {
        trials.put(name, connections.test(name));
    }

    /** What the tests on this page have found, by connection. */
    public Map<String, Connections.Trial> getTrials() {
        return trials;
    }

    public void delete(String name) {
        connections.delete(name);
        rows = null;
        Messages.done("Deleted " + name + ".");
    }
}
