package io.filebus.web;

import io.filebus.security.Caller;
import io.filebus.store.Role;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.servlet.RequestDispatcher;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;

/** The navigation, and what the visitor's role lets pages offer. */
@Named
@RequestScoped
public class Frame {
    /** An entry of the navigation, and the role that sees it. */
    public record Section(String name, String link, Role role) {}

    private static final List<Section> SECTIONS = List.of(
            new Section("Dashboard", "/", Role.VIEWER),
            new Section("Projects", "/projects.xhtml", Role.VIEWER),
            new Section("Connections", "/connections.xhtml", Role.VIEWER),
            new Section("Runs", "/runs.xhtml", Role.VIEWER),
            new Section("Files", "/files.xhtml", Role.VIEWER),
            new Section("Nodes", "/nodes.xhtml", Role.VIEWER),
            new Section("Users", "/users.xhtml", Role.ADMINISTRATOR));

    @Inject
    private Caller caller;

    @Inject
    private HttpServletRequest request;

    public List<Section> getSections() {
        // By the time of an error page, the container has forgotten the caller's roles.
        boolean error = request.getAttribute(RequestDispatcher.ERROR_STATUS_CODE) != null;
        return SECTIONS.stream()
                .filter(section -> error ? section.role() == Role.VIEWER : caller.has(section.role()))
                .toList();
    }

    public boolean isOperator() {
        return caller.has(Role.OPERATOR);
    }

    public boolean isAdministrator() {
        return caller.has(Role.ADMINISTRATOR);
    }
}
