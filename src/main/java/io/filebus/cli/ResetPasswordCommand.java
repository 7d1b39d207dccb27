package io.filebus.cli;

import io.filebus.home.Home;
import io.filebus.server.PasswordReset;
import io.filebus.server.StartException;
import io.filebus.server.StoreAddress;
import java.sql.SQLException;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "reset-password", description = "Gives a user a new password, and prints it.")
final class ResetPasswordCommand extends StoreCommand {
    @Parameters(arity = "0..1", paramLabel = "USER", description = "Default: admin.")
    private String user = "admin";

    @Override
    String run(Home home, StoreAddress store) throws StartException, SQLException {
        store.requireVersion();
        String name = user.toLowerCase(Locale.ROOT);
        return "Log in as " + name + ". It is shown only now, so keep this password: "
                + PasswordReset.reset(store, name);
    }

    @Override
    String whileServing() {
        return "Stop it first.";
    }
}
