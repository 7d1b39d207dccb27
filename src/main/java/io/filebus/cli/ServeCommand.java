package io.filebus.cli;

import io.filebus.home.Environment;
import io.filebus.home.FileNames;
import io.filebus.home.Node;
import io.filebus.server.Launcher;
import io.filebus.server.StartException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.InvalidPathException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "serve", description = "Runs the server in the foreground.")
final class ServeCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Mixin
    private HomeOption home;

    @Option(names = "--port", paramLabel = "N", description = "The port of the pages and of REST. Default: 8080.")
    private int port = 8080;

    @Option(names = "--host", paramLabel = "ADDR", description = "The address to listen on. Default: loopback only.")
    private String host = "127.0.0.1";

    @Option(
            names = "--broker-port",
            paramLabel = "N",
            description = "Opens the embedded broker to other nodes and clients, with credentials.")
    private @Nullable Integer brokerPort;

    @Option(names = "--demo", description = "Installs the example projects, once.")
    private boolean demo;

    @Override
    public Integer call() throws InterruptedException {
        var options = new Node.Options(home.get(), host, port, brokerPort, demo);
        PrintWriter err = spec.commandLine().getErr();
        try {
            new Launcher(options, new Environment(System.getenv()))
                    .serve(spec.commandLine().getOut(), err);
            return 0;
        } catch (StartException e) {
            err.println(e.getMessage());
        } catch (InvalidPathException e) {
            err.println(FileNames.explain(e));
        } catch (IOException e) {
            err.println("Cannot write in the home " + options.home().path() + ": " + e);
        }
        return 1;
    }
}
