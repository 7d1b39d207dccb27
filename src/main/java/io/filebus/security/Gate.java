package io.filebus.security;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.security.enterprise.AuthenticationException;
import jakarta.security.enterprise.AuthenticationStatus;
import jakarta.security.enterprise.authentication.mechanism.http.HttpAuthenticationMechanism;
import jakarta.security.enterprise.authentication.mechanism.http.HttpMessageContext;
import jakarta.security.enterprise.credential.Credential;
import jakarta.security.enterprise.identitystore.CredentialValidationResult;
import jakarta.security.enterprise.identitystore.IdentityStoreHandler;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.io.Serializable;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Lets nobody in unless a path is listed as open: programs show a bearer token, and people log in to a session. */
@ApplicationScoped
public class Gate implements HttpAuthenticationMechanism {
    private static final String LOGIN_PAGE = "/login.xhtml";
    private static final String BEARER = "Bearer ";
    private static final String VISITOR = Visitor.class.getName();
    private static final Pattern OPEN =
            Pattern.compile("/login\\.xhtml|/health/(ready|live)|/jakarta\\.faces\\.resource/.*");
    private static final Pattern FOR_PROGRAMS = Pattern.compile("/(api|health|metrics|openapi)(/.*)?");

    private record Visitor(String name, Set<String> roles) implements Serializable {}

    @Inject
    private IdentityStoreHandler identities;

    @Override
    public AuthenticationStatus validateRequest(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext context)
            throws AuthenticationException {
        Credential login = context.getAuthParameters().getCredential();
        if (login != null) {
            return logIn(login, request, context);
        }
        // The container's own decoded, normalised path: the one that it will serve.
        String path = request.getServletPath() + Objects.toString(request.getPathInfo(), "");
        try {
            if (OPEN.matcher(path).matches()) {
                return context.doNothing();
            }
            return FOR_PROGRAMS.matcher(path).matches()
                    ? program(request, response, context)
                    : person(request, response, context);
        } catch (IOException e) {
            throw new AuthenticationException(e);
        }
    }

    private AuthenticationStatus logIn(Credential login, HttpServletRequest request, HttpMessageContext context) {
        CredentialValidationResult result = identities.validate(login);
        if (result.getStatus() != CredentialValidationResult.Status.VALID) {
            return AuthenticationStatus.SEND_FAILURE;
        }
        HttpSession session = request.getSession();
        request.changeSessionId();
        session.setAttribute(
                VISITOR, new Visitor(result.getCallerPrincipal().getName(), Set.copyOf(result.getCallerGroups())));
        return context.notifyContainerAboutLogin(result);
    }

    private AuthenticationStatus program(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext context) throws IOException {
        String header = Objects.toString(request.getHeader("Authorization"), "");
        if (header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            CredentialValidationResult result = identities.validate(
                    new Tokens.Bearer(header.substring(BEARER.length()).strip()));
            if (result.getStatus() == CredentialValidationResult.Status.VALID) {
                return context.notifyContainerAboutLogin(result);
            }
        }
        response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
        response.setHeader("WWW-Authenticate", "Bearer");
        return answer(response, "application/problem+json", """
                {"status":401,"title":"Unauthorized","detail":"Send a valid token as Authorization: Bearer TOKEN."}""");
    }

    private static AuthenticationStatus person(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext context) throws IOException {
        HttpSession session = request.getSession(false);
        if (session != null && session.getAttribute(VISITOR) instanceof Visitor visitor) {
            return context.notifyContainerAboutLogin(visitor.name(), visitor.roles());
        }
        if ("partial/ajax".equals(request.getHeader("Faces-Request"))) {
            // An empty address loads the page again, which then leads to the login and back to it.
            return answer(
                    response,
                    "text/xml",
                    "<partial-response><changes><eval>location.reload()</eval></changes></partial-response>");
        }
        String wanted =
                request.getRequestURI() + (request.getQueryString() == null ? "" : "?" + request.getQueryString());
        response.setStatus(HttpServletResponse.SC_FOUND);
        response.setHeader("Location", LOGIN_PAGE + "?next=" + URLEncoder.encode(wanted, StandardCharsets.UTF_8));
        return AuthenticationStatus.SEND_CONTINUE;
    }

    private static AuthenticationStatus answer(HttpServletResponse response, String type, String body)
            throws IOException {
        response.setContentType(type);
        response.getOutputStream().write(body.getBytes(StandardCharsets.UTF_8));
        response.flushBuffer();
        return AuthenticationStatus.SEND_CONTINUE;
    }
}
