package io.filebus.testing;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Runs a command of the built jar in a process of its own. */
public final class Shell {
    /** What a command came to. */
    public record Result(int status, String out, String err) {}

    private final Map<String, String> variables = new HashMap<>();

    /** With the server's address and token in the environment. */
    public Shell(Server server) {
        set("URL", server.url()).set("API_TOKEN", Server.TOKEN);
    }

    /** Sets {@code FILEBUS_<name>}. */
    public Shell set(String name, String value) {
        variables.put("FILEBUS_" + name, value);
        return this;
    }

    public Result run(Object... arguments) {
        List<String> command = new ArrayList<>(List.of(Server.JAVA));
        command.addAll(Server.usualOptions());
        command.addAll(List.of("-jar", Server.JAR.toString()));
        Stream.of(arguments).map(String::valueOf).forEach(command::add);
        var builder = new ProcessBuilder(command);
        builder.environment().putAll(variables);
        return Server.unchecked(() -> {
            Process process = builder.start();
            String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            String err = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
            return new Result(process.waitFor(), out, err);
        });
    }
}
