package io.filebus.server;

import io.filebus.home.Home;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.logging.Filter;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.LogRecord;
import java.util.logging.SimpleFormatter;
import org.apache.commons.collections4.map.LRUMap;

/** The log in the home. Of Payara and the libraries it keeps only the warnings that tell of something wrong. */
public final class ServerLog implements Filter {
    /** Payara says these at every start, of features that Filebus does not use. */
    private static final List<String> HARMLESS = List.of(
            "persistent EJB Timer Service", "_SystemInterceptorProxy_Serializable", "differs from path from bundle");

    /** While the store is away, Payara's pool logs three stack traces at every try, which would push all else out. */
    private static final Duration REPEAT_AFTER = Duration.ofMinutes(1);

    private static volatile boolean stopping;

    private final Map<String, Instant> lastLogged = new LRUMap<>(200);

    static void open(Home home, WorkFiles work) throws IOException {
        String logs = home.logs().toString().replace("\\", "/").replace("%", "%%");
        Path file = work.configuration(List.of("logging.properties"), Map.of("@logs@", escaped(logs)));
        System.setProperty("java.util.logging.config.file", file.toString());
        System.setProperty("java.util.logging.manager", LastingLog.class.getName());
        LogManager.getLogManager().readConfiguration();
        // Payara and its libraries also print. The command line has kept the real streams for its own few lines.
        var printed = new PrintStream(home.logs().resolve("console.log").toFile(), StandardCharsets.UTF_8);
        System.setOut(printed);
        System.setErr(printed);
    }

    /** Properties files are read as Latin-1. */
    private static String escaped(String value) {
        var escaped = new StringBuilder();
        value.chars().forEach(c -> escaped.append(c < 128 ? Character.toString(c) : "\\u%04x".formatted(c)));
        return escaped.toString();
    }

    /** A stop breaks jobs and timers off on purpose, and Filebus's own lines say what became of each run. */
    static void markStopping() {
        stopping = true;
    }

    @Override
    public boolean isLoggable(LogRecord entry) {
        String logger = String.valueOf(entry.getLoggerName());
        if (logger.startsWith("io.filebus.")) {
            return true;
        }
        if (stopping || entry.getLevel().intValue() < Level.WARNING.intValue()) {
            return false;
        }
        String text = new SimpleFormatter().format(entry);
        // The worker logs what stops its job.
        boolean told = logger.startsWith("com.ibm.jbatch.") && text.contains("io.filebus.engine.");
        return !told && HARMLESS.stream().noneMatch(text::contains) && isNews(entry);
    }

    private synchronized boolean isNews(LogRecord entry) {
        String kind = entry.getLoggerName() + entry.getMessage();
        Instant last = lastLogged.get(kind);
        if (last != null && entry.getInstant().isBefore(last.plus(REPEAT_AFTER))) {
            return false;
        }
        lastLogged.put(kind, entry.getInstant());
        return true;
    }
}
