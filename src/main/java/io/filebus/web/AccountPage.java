package io.filebus.web;

import io.filebus.security.Caller;
import io.filebus.security.UserTokens;
import io.filebus.security.Users;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;

/** A user's password and tokens. Nothing outlasts the request, so a new token is shown once and kept nowhere. */
@Named
@RequestScoped
public class AccountPage {
    @Inject
    private Caller caller;

    @Inject
    private Users users;

    @Inject
    private UserTokens tokens;

    @Inject
    private ExternalContext http;

    private String current = "";
    private String password = "";
    private String label = "";
    private String issued = "";

    /** The visitor, unless the address or the form names another user. */
    public Users.View getUser() {
        return users.get(http.getRequestParameterMap().getOrDefault("name", caller.name()));
    }

    public boolean isOwn() {
        return getUser().name().equals(caller.name());
    }

    public List<UserTokens.View> getTokens() {
        return tokens.list(getUser().name());
    }

    public void changePassword() {
        users.changePassword(caller.name(), current, password);
        Links.open("/login.xhtml?changed");
    }

    public void issue() {
        issued = tokens.issue(getUser().name(), label).token();
        label = "";
    }

    /** By its id in the request, since the rows may have shifted. */
    public void revoke() {
        tokens.revoke(
                getUser().name(), Long.parseLong(http.getRequestParameterMap().getOrDefault("token", "0")));
        Messages.done("The token is revoked.");
    }

    public String getIssued() {
        return issued;
    }

    public String getCurrent() {
        return "";
    }

    public void setCurrent(String current) {
        this.current = current;
    }

    public String getPassword() {
        return "";
    }

    public void setPassword(String password) {
        this.password = password;
    }

    public String getLabel() {
        return label;
    }

    public void setLabel(String label) {
        this.label = label;
    }
}
