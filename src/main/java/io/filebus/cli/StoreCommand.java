package io.filebus.cli;

import io.filebus.home.Environment;
import io.filebus.home.Home;
import io.filebus.server.HomeLock;
import io.filebus.server.StartException;
import io.filebus.server.StoreAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.logging.LogManager;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that works on a home's store, without the application. It ends with one line on what came of it. */
abstract class StoreCommand implements Callable<Integer> {
    final Environment environment = new Environment(System.getenv());

    @Spec
    private CommandSpec spec;

    @Mixin
    private HomeOption home;

    /** Does the work, and says what was done. */
    abstract String run(Home home, StoreAddress store) throws StartException, SQLException, IOException;

    /** What to do instead when a server has the embedded store open. */
    abstract String whileServing();

    @Override
    public final Integer call() {
        LogManager.getLogManager().reset();
        try {
            StoreAddress store = StoreAddress.of(home.get(), environment);
            try (HomeLock ignored = store.embedded() ? HomeLock.take(home.get(), whileServing()) : null) {
                spec.commandLine().getOut().println(run(home.get(), store));
            }
            return 0;
        } catch (StartException e) {
            Console.tell(String.valueOf(e.getMessage()));
        } catch (SQLException | IOException e) {
            Console.tell(String.valueOf(new StartException("The " + spec.name() + " failed", e).getMessage()));
        }
        return 1;
    }

    /** The key that a server in this home would use, if it has one yet. */
    Optional<String> secretKey(Home of) throws IOException {
        Optional<String> given = environment.get("SECRET_KEY");
        return given.isPresent() || Files.notExists(keyFile(of)) ? given : Optional.of(of.key("secret"));
    }

    static Path keyFile(Home of) {
        return of.keys().resolve("secret");
    }
}
