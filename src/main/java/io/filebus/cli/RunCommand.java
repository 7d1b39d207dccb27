package io.filebus.cli;

import io.filebus.project.Documents;
import jakarta.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code filebus run}. */
@Command(
        name = "run",
        description = "Runs a project on a server, and prints the run as JSON when it has ended.",
        exitCodeListHeading = "Exit status:%n",
        exitCodeList = {
            "0:succeeded",
            "1:failed or cancelled",
            "2:no such project, or a parameter is wrong",
            "3:succeeded, with rejected rows",
            "4:no server, or no permission"
        })
final class RunCommand implements Callable<Integer> {
    @Mixin
    private Client client;

    @Option(names = "--no-wait", description = "Prints the run as soon as it is queued.")
    private boolean noWait;

    @Parameters(index = "0", paramLabel = "PROJECT", description = "The project.")
    private String project;

    @Parameters(
            index = "1..*",
            paramLabel = "NAME=VALUE",
            description = "Its parameters. An array is JSON, as in ids=[1,2].")
    private List<String> parameters = new ArrayList<>();

    @Override
    public Integer call() {
        try {
            JsonObject run = client.call("POST", "/projects/" + Client.segment(project) + "/runs", body())
                    .json()
                    .asJsonObject();
            run = noWait ? run : await(run.getJsonNumber("id").longValue());
            Console.say(run.toString());
            return noWait ? 0 : status(run);
        } catch (Client.Failure e) {
            return e.report();
        }
    }

    private String body() throws Client.Failure {
        var values = Documents.JSON.createObjectBuilder();
        Set<String> names = new HashSet<>();
        for (String parameter : parameters) {
            String[] parts = parameter.split("=", 2);
            if (parts.length < 2 || !names.add(parts[0])) {
                throw new Client.Failure(
                        Console.WRONG_USAGE, "Expected each parameter once, as name=value, found " + parameter);
            }
            values.add(parts[0], parts[1]);
        }
        return Documents.JSON
                .createObjectBuilder()
                .add("parameters", values)
                .build()
                .toString();
    }

    private JsonObject await(long id) throws Client.Failure {
        try {
            while (true) {
                JsonObject run = client.call("GET", "/runs/" + id + "?wait=true", "")
                        .json()
                        .asJsonObject();
                if (!Set.of("queued", "running").contains(run.getString("status"))) {
                    return run;
                }
                Console.tell("Run " + id + " has not ended yet. " + run.getString("error", ""));
                LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
            }
        } catch (Client.Failure e) {
            throw new Client.Failure(
                    Client.NO_SERVER, "Run " + id + " was started, but its end is unknown. " + e.getMessage());
        }
    }

    private static int status(JsonObject run) {
        String status = run.getString("status");
        if (!status.equals("succeeded")) {
            Console.tell("Run " + run.get("id") + ": " + status + ". " + run.getString("error", ""));
            return Console.REFUSED;
        }
        return run.getJsonNumber("rowsRejected").longValue() > 0 ? Console.REJECTS : 0;
    }
}
