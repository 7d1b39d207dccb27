package io.filebus.database;

import io.filebus.folder.Folder;
import io.filebus.folder.Roots;
import io.filebus.project.InvalidException;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.h2.util.StringUtils;

/** Holds the URL of an H2 connection to the file roots, and to settings that run no code and open no port. */
public final class H2Url {
    private static final String START = "jdbc:h2:";
    private static final Pattern SERVER = Pattern.compile("(tcp|ssl):.*");

    /** Such as {@code zip:} or {@code split:}. One letter is a drive of Windows. */
    private static final Pattern FILE_SYSTEM = Pattern.compile("[^/]{2,}:.*");

    /** H2 runs a setting as the statement {@code SET name value}, so a value can hold no call and no second statement. */
    private static final Pattern PLAIN_VALUE = Pattern.compile("[\\p{L}\\p{N}_,.+/:\"' -]*");

    private static final Set<String> LOGIN = Set.of("USER", "PASSWORD");
    private static final Set<String> SETTINGS = Set.of(
            "ACCESS_MODE_DATA",
            "AUTO_COMPACT_FILL_RATE",
            "AUTO_RECONNECT",
            "CACHE_SIZE",
            "CASE_INSENSITIVE_IDENTIFIERS",
            "CIPHER",
            "COMPRESS",
            "DATABASE_TO_LOWER",
            "DATABASE_TO_UPPER",
            "DB_CLOSE_DELAY",
            "DB_CLOSE_ON_EXIT",
            "DEFAULT_LOCK_TIMEOUT",
            "DEFAULT_NULL_ORDERING",
            "DEFRAG_ALWAYS",
            "FILE_LOCK",
            "IFEXISTS",
            "IGNORECASE",
            "LAZY_QUERY_EXECUTION",
            "LOCK_TIMEOUT",
            "MAX_COMPACT_TIME",
            "MAX_MEMORY_ROWS",
            "MODE",
            "NETWORK_TIMEOUT",
            "NON_KEYWORDS",
            "QUERY_CACHE_SIZE",
            "QUERY_TIMEOUT",
            "RETENTION_TIME",
            "SCHEMA",
            "SCHEMA_SEARCH_PATH",
            "TIME ZONE",
            "TRACE_LEVEL_FILE",
            "WRITE_DELAY");

    /** With these, the client of an H2 server loads a class or writes output in Filebus. The rest go to that server. */
    private static final Set<String> ACT_IN_CLIENT =
            Set.of("DATABASE_EVENT_LISTENER", "JAVA_OBJECT_SERIALIZER", "RECOVER_TEST", "TRACE_LEVEL_SYSTEM_OUT");

    /** The files that H2 keeps for a database. Each could be a link to somewhere else. */
    private static final List<String> ENDINGS =
            List.of(".mv.db", ".mv.db.tempFile", ".mv.db.newFile", ".trace.db", ".trace.db.old", ".lock.db");

    private H2Url() {}

    public static boolean matches(String url) {
        return url.startsWith(START);
    }

    /** The URL to give the driver, or an {@link InvalidException}. */
    public static String confine(String url, Roots roots) {
        int end = url.contains(";") ? url.indexOf(';') : url.length();
        String settings = url.substring(end);
        String name = url.substring(START.length(), end);
        for (String setting : StringUtils.arraySplit(settings, ';', false)) {
            check(setting, SERVER.matcher(name).matches());
        }
        return START + place(name, roots) + settings;
    }

    /** A setting that is not known may be the end of a password, so it is not quoted. */
    private static void check(String setting, boolean onServer) {
        String[] parts = setting.split("=", 2);
        String name = parts[0].toUpperCase(Locale.ROOT);
        if (setting.isEmpty() || LOGIN.contains(name)) {
            return;
        }
        if (name.equals("INIT")) {
            throw new InvalidException("url", "INIT would run code on the server, and is not allowed");
        }
        if (onServer) {
            if (ACT_IN_CLIENT.contains(name)) {
                throw new InvalidException("url", name + " would act inside Filebus, and is not allowed");
            }
            return;
        }
        if (name.equals("AUTO_SERVER") && !setting.equalsIgnoreCase("AUTO_SERVER=FALSE")) {
            throw new InvalidException(
                    "url",
                    "AUTO_SERVER would let other programs run code in Filebus. To share the database, run an H2 server"
                            + " and use jdbc:h2:tcp://host/name");
        }
        if (!(SETTINGS.contains(name) || name.equals("AUTO_SERVER")) || parts.length < 2) {
            throw new InvalidException(
                    "url",
                    "one of its settings is not allowed for H2. Allowed are USER, PASSWORD, "
                            + String.join(", ", SETTINGS.stream().sorted().toList()));
        }
        if (!PLAIN_VALUE.matcher(parts[1]).matches()) {
            throw new InvalidException("url", name + " takes a word or a number");
        }
    }

    private static String place(String name, Roots roots) {
        if (SERVER.matcher(name).matches() || name.equals("mem:")) {
            return name;
        }
        if (name.startsWith("mem:")) {
            // Filebus and Payara have databases of their own in memory.
            return "mem:connection-" + name.substring("mem:".length());
        }
        String file = name.replaceFirst("^file:", "").replace('\\', '/');
        if (FILE_SYSTEM.matcher(file).matches()) {
            throw new InvalidException("url", "expected a path, mem:, tcp: or ssl: after " + START);
        }
        try {
            Path path = path(file, roots).toAbsolutePath().normalize();
            for (String ending : ENDINGS) {
                roots.confine(Path.of(path + ending));
            }
            return "file:" + path;
        } catch (IOException e) {
            throw new InvalidException("url", Folder.explain(e));
        } catch (InvalidPathException e) {
            throw new InvalidException("url", "expected a path after " + START);
        }
    }

    /** {@code ~} and {@code ./} mean what they mean to H2. It refuses other relative paths, which start at the first root. */
    private static Path path(String file, Roots roots) {
        if (file.equals("~") || file.startsWith("~/")) {
            return Path.of(System.getProperty("user.home") + file.substring(1));
        }
        return file.contains("./") ? Path.of(file) : roots.allowed().getFirst().resolve(file);
    }
}
