package io.filebus.cli;

import io.filebus.home.FileNames;
import io.filebus.home.Node;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code filebus} command. */
@Command(
        name = "filebus",
        description = "Turns files dropped in folders into typed rows, exactly once.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        subcommands = {
            ServeCommand.class,
            DetectCommand.class,
            ReadCommand.class,
            RunCommand.class,
            ImportCommand.class,
            ExportCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            ResetPasswordCommand.class
        })
public final class Main {
    private Main() {}

    /** The version in the jar's manifest. */
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"filebus " + Node.version()};
        }
    }

    public static void main(String[] args) {
        System.exit(new CommandLine(new Main())
                .registerConverter(Path.class, Main::path)
                .execute(args));
    }

    private static Path path(String text) {
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            throw new CommandLine.TypeConversionException(FileNames.explain(e));
        }
    }
}
