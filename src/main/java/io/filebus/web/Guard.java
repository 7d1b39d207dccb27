package io.filebus.web;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.annotation.WebFilter;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.time.Instant;

/** Sets the headers that keep a browser careful, turns away forms from other sites, and ends sessions that were left open. */
@WebFilter(
        urlPatterns = {"*.xhtml", "/download/*"},
        dispatcherTypes = {DispatcherType.REQUEST, DispatcherType.ERROR})
public class Guard extends HttpFilter {
    private static final long serialVersionUID = 1;

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        response.setHeader("X-Content-Type-Options", "nosniff");
        response.setHeader("X-Frame-Options", "DENY");
        response.setHeader("Referrer-Policy", "same-origin");
        if (!request.getServletPath().startsWith("/jakarta.faces.resource/")) {
            response.setHeader("Cache-Control", "no-store");
        }
        if (request.getDispatcherType() == DispatcherType.REQUEST
                && request.getMethod().equals("POST")
                && foreign(request)) {
            request.setAttribute(ErrorPage.MESSAGE, "This form was sent from another site.");
            response.sendError(HttpServletResponse.SC_FORBIDDEN, "");
            return;
        }
        HttpSession session = request.getSession(false);
        if (session != null
                && Absence.isOverlong(session, request.getParameter("jakarta.faces.source"), Instant.now())) {
            session.invalidate();
            response.setContentType("text/xml");
            response.getWriter().write(FaultHandler.RELOAD);
            return;
        }
        chain.doFilter(request, response);
    }

    /** Browsers send {@code Sec-Fetch-Site} only over HTTPS and to loopback, and {@code Origin} with every form. */
    private static boolean foreign(HttpServletRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        String origin = request.getHeader("Origin");
        return origin != null
                && !origin.endsWith("://" + request.getHeader("Host"))
                && !origin.endsWith("://" + request.getHeader("X-Forwarded-Host"));
    }
}
