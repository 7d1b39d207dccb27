package io.filebus.web;

import io.filebus.security.Gate;
import jakarta.enterprise.context.RequestScoped;
import jakarta.faces.context.ExternalContext;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import jakarta.security.enterprise.AuthenticationStatus;
import jakarta.security.enterprise.SecurityContext;
import jakarta.security.enterprise.authentication.mechanism.http.AuthenticationParameters;
import jakarta.security.enterprise.credential.UsernamePasswordCredential;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Objects;
import java.util.regex.Pattern;

/** Logging in and out. */
@Named
@RequestScoped
public class Login {
    /** A path on this server. Browsers read {@code //host} and {@code /\host} as another, and drop tabs and line feeds. */
    private static final Pattern LOCAL = Pattern.compile("/(?![/\\\\])[!-~]*");

    @Inject
    private SecurityContext security;

    @Inject
    private ExternalContext http;

    private boolean refused;

    /** Logs in if this request is the form being sent. */
    public void logIn() {
        var request = (HttpServletRequest) http.getRequest();
        if (!request.getMethod().equals("POST")) {
            return;
        }
        var credential = new UsernamePasswordCredential(given("username").strip(), given("password"));
        refused = security.authenticate(
                        request,
                        (HttpServletResponse) http.getResponse(),
                        AuthenticationParameters.withParams().credential(credential))
                != AuthenticationStatus.SUCCESS;
        if (!refused) {
            Links.open(getNext());
        }
    }

    public void logOut() throws ServletException {
        ((HttpServletRequest) http.getRequest()).logout();
        http.invalidateSession();
        Links.open("/login.xhtml");
    }

    /** Where to go after logging in. */
    public String getNext() {
        return LOCAL.matcher(given("next")).matches() ? given("next") : "/";
    }

    public boolean isRefused() {
        return refused;
    }

    /** The container logs an exception in the check, and reports only that the login failed. */
    public String getRefusal() {
        return Objects.toString(
                http.getRequestMap().get(Gate.REFUSAL),
                "Filebus cannot check the password now, probably because its store does not answer. Try again later."
                        + " The server's log has the cause.");
    }

    private String given(String name) {
        return Objects.toString(http.getRequestParameterMap().get(name), "");
    }
}
