package io.filebus.project;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;

/**
 * The URL of a database or a broker, split into what may be shown and its secrets: the password of a login before the
 * host, and the values of options such as {@code password}. People forget to escape passwords, so a URL that its driver
 * would refuse is split too, and a part that may belong to a secret counts as one.
 */
public final class Url {
    /** What is shown in place of a secret. */
    public static final String HIDDEN = "***";

    private static final String NAME = "\\s*[A-Za-z][\\w.%-]*\\s*=";
    private static final String NEXT = "(?=" + NAME + "|\\*{3}(?:[&;,)]|$)|\\s*$)";
    private static final Pattern OPTION =
            Pattern.compile("(?<![\\w.%-])([A-Za-z%-][\\w.%-]*)\\s*(?:=|(?<=[?&;](?i:password|pwd)):)");
    private static final Pattern SECRET_NAME =
            Pattern.compile("(?i)pass|pwd|secret|token|credential|signature|(?<!ssl)key$");

    /** Words in the names of drivers' options. After a secret, they tell the next option from the secret's own end. */
    private static final Pattern USUAL_NAME = Pattern.compile("(?i)user|ssl|tls|trust|cert|crypt|cipher|auth|secur|time"
            + "|schema|database|db_|host|port|server|name|mode|charset|encoding|batch|cache|lock|ignore|keep|retry"
            + "|connect|size|allow|options|type|path|store|prepare|fetch|exists|auto|unicode|binding|level");

    /** Whole names, in lower case: PostgreSQL's, and common ones of MySQL, MariaDB, SQL Server, H2 and Artemis. */
    private static final Set<String> KNOWN_NAMES = Stream.concat(
                    Stream.of(PGProperty.values()).map(PGProperty::getName), Stream.of("""
                            useCompression useAffectedRows useCursorFetch useBulkStmts useLocalSessionState tinyInt1isBit
                            sessionVariables characterSetResults createDatabaseIfNotExist tcpNoDelay localSocket initSql
                            failoverPartner multiSubnetFailover applicationIntent responseBuffering selectMethod workstationID
                            sendStringParametersAsUnicode lastUpdateCount domain realm
                            compress non_keywords write_delay case_insensitive_identifiers default_null_ordering
                            ha protocols compressLargeMessage callFailoverTimeout useEpoll""".split("\\s+")))
            .map(name -> name.toLowerCase(Locale.ROOT))
            .collect(Collectors.toUnmodifiableSet());

    private static final Pattern LOGIN_NAME = Pattern.compile("(?i)password1?|pwd|accessToken");

    /** Besides the {@link #KNOWN_NAMES}, the options in whose value an {@code @} is no surprise. */
    private static final Pattern ACCOUNT_NAME = Pattern.compile("(?i)userName|.*password\\d?|pwd|accessToken");

    /** In a URL as it is shown. */
    private static final Pattern HOST =
            Pattern.compile("(?i)(?://(?:[^/]*\\*{3}@)?|\\*{3}@|:@|host=|serverName=)([\\w.-]++|\\[[^]]+])(?!=)");

    private static final Pattern QUOTED = Pattern.compile("\\s*(?:\\{(?:[^}]|}})*+}?|\"[^\"]*+\"?|'[^']*+'?)");
    private static final Pattern ORACLE = Pattern.compile("(?i)jdbc:oracle:\\w+:");
    private static final Pattern HOSTS = Pattern.compile("(?:(?:\\[[^]@]*]|[^:,@/?;\\[]*+)(?::\\d+)?,?)*+(?:[/?;]|$)");

    /** What ends the value of an option. */
    private enum Separator {
        /** PostgreSQL, MariaDB, MySQL and Oracle. */
        AMPERSAND("&" + NEXT),
        /** SQL Server and Db2. */
        SEMICOLON(";" + NEXT),
        H2("(?<!\\\\);" + NEXT),
        ARTEMIS("[&;]" + NEXT),
        /** The host lists of MySQL and MariaDB, and Oracle's descriptors. */
        BRACKET("\\)(?=\\(" + NAME + "|,\\s*(?:\\(|address)|\\)*(?:[/?]|$))|," + NEXT);

        final Pattern pattern;

        Separator(String pattern) {
            this.pattern = Pattern.compile(pattern);
        }
    }

    private record Span(int start, int end) {
        boolean holds(int at) {
            return start <= at && at < end;
        }
    }

    private record Option(String name, Span value) {
        boolean secret() {
            return SECRET_NAME.matcher(decoded(name)).find();
        }

        boolean usual() {
            return secret() || USUAL_NAME.matcher(name).find() || known();
        }

        boolean known() {
            return KNOWN_NAMES.contains(name.toLowerCase(Locale.ROOT));
        }
    }

    private final String text;
    private final List<Span> secrets = new ArrayList<>();

    /** What is hidden only because it may be a part of a secret. It may as well be a part of the address. */
    private final List<Span> doubtful = new ArrayList<>();

    private final boolean hasLogin;
    private final boolean mayHaveLogin;
    private final boolean hasLoginOption;

    public Url(String text) {
        this.text = text;
        List<Span> found = new ArrayList<>();
        List<Option> options = options(found);
        Span login = login(options);
        hasLogin = login != null;
        hasLoginOption = options.stream()
                .anyMatch(option -> LOGIN_NAME.matcher(option.name()).matches());
        Span widest = widestLogin(options, found);
        mayHaveLogin = hasLogin || widest != null;
        if (widest != null && !widest.equals(login)) {
            doubtful.add(widest);
        }
        Stream.of(login, widest).filter(Objects::nonNull).forEach(found::add);
        found.sort(Comparator.comparingInt(Span::start));
        for (Span span : found) {
            if (!secrets.isEmpty() && span.start() <= secrets.getLast().end()) {
                Span last = secrets.removeLast();
                secrets.add(new Span(last.start(), Math.max(last.end(), span.end())));
            } else {
                secrets.add(span);
            }
        }
    }

    /** The value of an option that is no secret is searched too, since it may only lack its separator. */
    private List<Option> options(List<Span> hidden) {
        List<Option> options = new ArrayList<>();
        Matcher name = OPTION.matcher(text).useTransparentBounds(true);
        int at = 0;
        while (name.find(at)) {
            Separator separator = separator(name.start());
            var option = new Option(name.group(1), new Span(name.end(), valueEnd(name.end(), separator)));
            options.add(option);
            at = option.secret() ? hide(option.value(), separator, hidden) : name.end();
        }
        return options;
    }

    /** Also hides the unknown options that follow, which may be the rest of the secret. Returns where that ends. */
    private int hide(Span value, Separator separator, List<Span> hidden) {
        hidden.add(value);
        int end = value.end();
        while (end + 1 < text.length() && text.charAt(end) != ')') {
            String rest = text.substring(end + 1).stripLeading();
            Matcher next = OPTION.matcher(rest);
            if (rest.isEmpty() || (next.lookingAt() && new Option(next.group(1), value).usual())) {
                break;
            }
            hidden.add(new Span(end + 1, valueEnd(end + 1, separator)));
            doubtful.add(hidden.getLast());
            end = hidden.getLast().end();
        }
        return end;
    }

    private Separator separator(int option) {
        String before = text.substring(0, option).stripTrailing();
        if (text.startsWith("jdbc:h2:")) {
            return Separator.H2;
        }
        if (text.startsWith("tcp:")) {
            return Separator.ARTEMIS;
        }
        if (before.contains("?") && !text.startsWith("jdbc:sqlserver:")) {
            return Separator.AMPERSAND;
        }
        return before.endsWith("(") || before.endsWith(",") ? Separator.BRACKET : Separator.SEMICOLON;
    }

    private int valueEnd(int start, Separator separator) {
        Matcher quoted = QUOTED.matcher(text).region(start, text.length());
        Matcher end = separator.pattern.matcher(text);
        return end.find(quoted.lookingAt() ? quoted.end() : start) ? end.start() : text.length();
    }

    /** Where the password of {@code //user:password@host}, or of Oracle's {@code user/password@host}, would start, or 0. */
    private int loginStart(List<Option> options) {
        Matcher oracle = ORACLE.matcher(text);
        if (oracle.lookingAt()) {
            return text.startsWith("@", oracle.end()) || text.startsWith("/@", oracle.end())
                    ? 0
                    : text.indexOf('/', oracle.end()) + 1;
        }
        int slashes = text.indexOf("//");
        int colon = text.indexOf(':', slashes);
        return slashes < 0 || options.stream().anyMatch(option -> option.value().start() <= colon) ? 0 : colon + 1;
    }

    /**
     * All that may be the password of a login. One such as {@code 12/a?b=c} reads like a port, a database and an option,
     * so it ends at the last {@code @} that is not plainly in an account's name or password.
     */
    private @Nullable Span widestLogin(List<Option> options, List<Span> hidden) {
        int start = loginStart(options);
        if (start == 0) {
            return null;
        }
        if (text.substring(start).equals(HIDDEN)) {
            return new Span(start, text.length());
        }
        int at = lastAt(options.stream().filter(this::mayHaveAt).toList(), text.length());
        if (at < start) {
            return null;
        }
        // Where the host may be the rest of an option's secret, nothing after it can be told apart.
        return new Span(start, hidden.stream().anyMatch(span -> span.holds(at)) ? text.length() : at);
    }

    private boolean mayHaveAt(Option option) {
        String value = text.substring(option.value().start(), option.value().end());
        return (option.known() || ACCOUNT_NAME.matcher(option.name()).matches())
                && StringUtils.containsNone(StringUtils.substringAfter(value, "@"), "/:;?");
    }

    /** The password of a login, if the URL cannot be read without one. */
    private @Nullable Span login(List<Option> options) {
        int password = loginStart(options);
        if (password == 0) {
            return null;
        }
        if (ORACLE.matcher(text).lookingAt()) {
            int at = lastAt(options.stream().filter(Option::usual).toList(), password, "/?;(");
            at = at >= password ? at : text.lastIndexOf('@');
            return new Span(password, at >= password ? at : text.length());
        }
        int start = text.indexOf("//") + 2;
        boolean startsWithHosts =
                HOSTS.matcher(text).region(start, text.length()).lookingAt();
        int at = lastAt(
                options.stream()
                        .filter(option -> startsWithHosts || option.usual())
                        .toList(),
                start,
                "/?;");
        if (at < password && !startsWithHosts) {
            at = text.lastIndexOf('@');
        }
        return at >= password ? new Span(password, at) : null;
    }

    /**
     * The last {@code @} that is not in the value of an option, or -1. Options come after the host, so what has none of
     * the separators between itself and the login's {@code @}, or the start, is a part of the password.
     */
    private int lastAt(List<Option> candidates, int start, String separators) {
        List<Option> options = new ArrayList<>();
        for (Option option : candidates) {
            int value = option.value().start();
            if (StringUtils.containsAny(
                    StringUtils.substring(text, Math.max(start, lastAt(options, value - 1)), value), separators)) {
                options.add(option);
            }
        }
        return lastAt(options, text.length());
    }

    private int lastAt(List<Option> options, int from) {
        int at = text.lastIndexOf('@', from);
        while (at >= 0 && isIn(options, at)) {
            at = text.lastIndexOf('@', at - 1);
        }
        return at;
    }

    private static boolean isIn(List<Option> options, int at) {
        return options.stream().anyMatch(option -> option.value().holds(at));
    }

    /** Whether a password stands before the host. */
    public boolean hasLogin() {
        return hasLogin;
    }

    /** Whether a part is hidden because a password may stand before the host. */
    public boolean mayHaveLogin() {
        return mayHaveLogin;
    }

    /** Whether it has the user's password, before the host or as an option. That of a key store is another thing. */
    public boolean hasPassword() {
        return hasLogin || hasLoginOption;
    }

    /**
     * Whether each part that is hidden here only in doubt is left {@link #HIDDEN}, or is as in the other URL, which must
     * be {@link #shown} the same. Such a part may name another server.
     */
    public boolean keepsOptionsOf(Url stored) {
        return IntStream.range(0, secrets.size())
                .filter(index -> isDoubtful(index) || stored.isDoubtful(index))
                .allMatch(index -> secret(index).equals(HIDDEN)
                        || (index < stored.secrets.size() && secret(index).equals(stored.secret(index))));
    }

    private boolean isDoubtful(int index) {
        return index < secrets.size()
                && doubtful.stream().anyMatch(span -> secrets.get(index).holds(span.start()));
    }

    /** Whether the message quotes this URL's start, or one of its hosts. */
    public boolean isNamedIn(String message) {
        String shown = shown();
        return message.contains(text)
                || message.contains(shown.split("[?;]", 2)[0])
                || HOST.matcher(shown)
                        .results()
                        .anyMatch(host -> Pattern.compile(
                                        "(?i)(?<![\\w.-])" + Pattern.quote(host.group(1)) + "(?!\\.?[\\w-])")
                                .matcher(message)
                                .find());
    }

    /** The URL with each secret {@link #HIDDEN}. */
    public String shown() {
        return with(index -> HIDDEN);
    }

    /** The URL with each hidden secret taken from another one, which must be {@link #shown} the same. */
    public String filledFrom(Url stored) {
        return with(index ->
                secret(index).equals(HIDDEN) && index < stored.secrets.size() ? stored.secret(index) : secret(index));
    }

    /** A driver's message without this URL's secrets. Drivers also quote them in part, decoded, or in upper case. */
    public String hideIn(String message) {
        String hidden = message.replace(text, shown());
        List<String> words = secrets.stream()
                .map(span -> text.substring(span.start(), span.end()))
                .flatMap(secret -> Stream.of(secret, decoded(secret)))
                .flatMap(Pattern.compile("[^\\p{L}\\p{N}]+")::splitAsStream)
                .filter(word -> !word.isEmpty())
                .toList();
        if (words.isEmpty()) {
            return hidden;
        }
        String word = "(?:" + String.join("|", words) + ")(?![\\p{L}\\p{N}])";
        return hidden.replaceAll("(?iu)(?<![\\p{L}\\p{N}])" + word + "(?:[^\\p{L}\\p{N}]+" + word + ")*", HIDDEN);
    }

    private static String decoded(String secret) {
        try {
            return URLDecoder.decode(secret, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException e) {
            return secret;
        }
    }

    private String secret(int index) {
        return text.substring(secrets.get(index).start(), secrets.get(index).end());
    }

    private String with(IntFunction<String> secret) {
        var url = new StringBuilder();
        int at = 0;
        for (int index = 0; index < secrets.size(); index++) {
            url.append(text, at, secrets.get(index).start()).append(secret.apply(index));
            at = secrets.get(index).end();
        }
        return url.append(text, at, text.length()).toString();
    }

    @Override
    public String toString() {
        return shown();
    }
}
