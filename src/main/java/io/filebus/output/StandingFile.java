package io.filebus.output;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.database.Targets;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** A file that is loaded and not withdrawn, with its corrections and its later growth. */
public interface StandingFile {
    /** Takes the blocks of a file that is read again. */
    interface Blocks {
        void accept(Block block, List<BusColumn> busColumns) throws IOException, SQLException;
    }

    String name();

    /** The loads that gave its rows, oldest first. Empty if retention has removed any of them. */
    List<UUID> loads();

    /** With those of the other inputs that read it. */
    List<UUID> loadsOfAllInputs();

    /** Those of the project version that loaded it, with its parameters. */
    List<Output> outputs();

    long rowsGiven(Output output);

    /** The standing files that follow it in the feed's order. */
    NewerFiles newer();

    boolean hasOlder();

    /** Why {@link #read} cannot give its rows, such as that the file is gone. */
    Optional<String> unreadable() throws IOException;

    /** Gives the rows that one of its outputs got once more. If that cannot be done, it is a {@link HeldException}. */
    void read(Output output, Targets targets, Blocks blocks) throws IOException, SQLException;
}
