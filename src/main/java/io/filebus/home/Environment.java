package io.filebus.home;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The {@code FILEBUS_} variables. One that is empty counts as not set. */
public final class Environment {
    private final Map<String, String> variables;

    public Environment(Map<String, String> variables) {
        this.variables = Map.copyOf(variables);
    }

    /** The variable {@code FILEBUS_<name>}. */
    public Optional<String> get(String name) {
        return Optional.ofNullable(variables.get("FILEBUS_" + name)).filter(value -> !value.isEmpty());
    }

    /** What the server speaks: {@code http} or {@code https}. */
    public String scheme() {
        return get("TLS_KEYSTORE").isPresent() ? "https" : "http";
    }

    public List<Path> fileRoots(Home home) {
        List<Path> roots = Pattern.compile(File.pathSeparator)
                .splitAsStream(get("FILE_ROOTS").orElse(""))
                .filter(root -> !root.isBlank())
                .map(root -> Path.of(root).toAbsolutePath().normalize())
                .toList();
        return roots.isEmpty() ? List.of(home.files()) : roots;
    }
}
