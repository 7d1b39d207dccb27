package io.filebus.connection;

import io.filebus.project.Url;
import java.sql.SQLException;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.postgresql.Driver;

/** Says what is wrong with a PostgreSQL URL. The driver only declines such a URL, or takes a part of it for the host. */
final class PostgresUrl {
    private static final String START = "jdbc:postgresql:";
    private static final String LOGIN = "has a login before the host";

    private PostgresUrl() {}

    static boolean matches(String url) {
        return url.startsWith(START);
    }

    static void check(String url) throws SQLException {
        Optional<String> problem = problem(url);
        if (problem.isPresent()) {
            throw new SQLException("The URL " + new Url(url) + " " + problem.get() + ". Expected " + START
                    + "//host:port/database?name=value.");
        }
    }

    /** For the message of a connection that has failed. Empty if the URL gives no reason for it. */
    static String advice(String url) {
        return matches(url) && new Url(url).mayHaveLogin()
                ? " (If the URL " + LOGIN + ", move it to user and password.)"
                : "";
    }

    private static Optional<String> problem(String text) {
        var url = new Url(text);
        String address = StringUtils.substringBefore(text.substring(START.length()), "?");
        String path = StringUtils.substringAfter(address, "//");
        String hosts = StringUtils.substringBefore(path, "/");
        boolean readable = Driver.parseURL(text, null) != null;
        if (url.hasLogin() || hosts.contains("@") || (url.mayHaveLogin() && !readable)) {
            return Optional.of(LOGIN + ". Move it to user and password");
        }
        if (address.matches("\\s.*") || StringUtils.containsWhitespace(hosts)) {
            return Optional.of("has a space before the name of the database");
        }
        if (readable) {
            return Optional.empty();
        }
        if (!address.startsWith("//")) {
            return Optional.of("has no // before the host");
        }
        if (!path.contains("/")) {
            return Optional.of("names no database");
        }
        if (StringUtils.countMatches(path, '/') > 1) {
            return Optional.of("has more than one / after the host");
        }
        if (Driver.parseURL(START + "//" + hosts + "/any", null) == null) {
            return Optional.of("has a port that is not a number from 1 to 65535");
        }
        return Optional.of(
                text.contains("%") ? "has a % that does not start an escape. Write it as %25" : "cannot be read");
    }
}
