package io.filebus.cli;

import io.filebus.home.Home;
import java.nio.file.Path;
import picocli.CommandLine.Option;

/** The {@code --home} option. */
final class HomeOption {
    @Option(names = "--home", paramLabel = "DIR", description = "The folder for all data. Default: ~/filebus-home.")
    private Path path = Path.of(System.getProperty("user.home"), "filebus-home");

    Home get() {
        return new Home(path);
    }
}
