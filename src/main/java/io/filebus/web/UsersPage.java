package io.filebus.web;

import io.filebus.security.Users;
import io.filebus.store.Role;
import jakarta.faces.context.FacesContext;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.Serializable;
import java.util.List;

/** The page of the users, and its dialog that adds or changes one. */
@Named
@ViewScoped
public class UsersPage implements Serializable {
    private static final long serialVersionUID = 1;

    @Inject
    private Users users;

    private boolean adding;
    private String name = "";
    private String password = "";
    private Role role = Role.VIEWER;

    public List<Users.View> getAll() {
        return users.list();
    }

    public List<Role> getRoles() {
        return List.of(Role.values());
    }

    public void add() {
        adding = true;
        name = "";
        role = Role.VIEWER;
    }

    public void edit() {
        Users.View user = users.get(clicked());
        adding = false;
        name = user.name();
        role = user.role();
    }

    public void save() {
        String given = password;
        password = "";
        if (adding) {
            users.create(name, role, given);
        } else {
            users.change(name, role, given.isEmpty() ? null : given);
        }
        Messages.done("Saved " + name + ".", "/users.xhtml");
    }

    public void remove() {
        String user = clicked();
        users.remove(user);
        Messages.done("Removed " + user + ".", "/users.xhtml");
    }

    /** By the name in the request, since the rows may have shifted. */
    private static String clicked() {
        return FacesContext.getCurrentInstance()
                .getExternalContext()
                .getRequestParameterMap()
                .getOrDefault("user", "");
    }

    public boolean isAdding() {
        return adding;
    }

    public String getName() {
        return name;
    }

    public void setName(String name) {
        this.name = name;
    }

    public String getPassword() {
        return "";
    }

    public void setPassword(String password) {
        this.password = password;
    }

    public Role getRole() {
        return role;
    }

    public void setRole(Role role) {
        this.role = role;
    }
}
