package io.filebus.output;

import io.filebus.bus.BusColumn;
import io.filebus.database.LoadId;
import io.filebus.database.Targets;
import io.filebus.operator.Flow;
import io.filebus.operator.OutputCheck;
import io.filebus.project.OutputBus;
import io.filebus.project.OutputFile;
import io.filebus.project.OutputParameters;
import io.filebus.project.OutputQueue;
import io.filebus.project.OutputTable;
import io.filebus.project.Parameters;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** An output operator with the parameters of one load: what it can do, and how rows get into it and out again. */
public interface Output {
    /** What the engine may ask about an output, in place of its type. */
    enum Ability {
        /** The same rows given again are there twice. */
        APPEND,
        /** A load takes the place of all earlier ones. */
        REPLACE,
        /** What it ends up with depends on the order of the files. */
        ORDERED,
        /** Its rows stay in Filebus's own store. */
        STORE,
        /** It gets its rows from the store after the commit, and can never give them back. */
        PUBLISH,
        /** What it makes of one file changes the parameters for the next. */
        SET_PARAMETERS
    }

    String name();

    /** What the effect of an action calls it. */
    default String destination() {
        return name();
    }

    boolean can(Ability ability);

    /** The connection that it writes to, if it names one. */
    default Optional<String> connection() {
        return database();
    }

    /** What a run waits for while it publishes to this output, such as "the folder exports". */
    default String server() {
        return name();
    }

    /** The connection in whose transaction its rows commit. */
    default Optional<String> database() {
        return Optional.empty();
    }

    /**
     * Fails now, while a load can still fail, if the destination cannot take a bus with these columns. Returns what each
     * row must pass, if the destination has a say in that.
     */
    default Optional<OutputCheck> check(Targets targets, List<BusColumn> columns) throws IOException, SQLException {
        return Optional.empty();
    }

    /** Whether {@link #check} would create its destination, with the columns that it is given. */
    default boolean awaitsColumns(Targets targets) throws SQLException {
        return false;
    }

    /** An output without a database writes nothing before the commit. */
    default OutputWriter open(Targets targets, LoadId load, List<BusColumn> columns, Placement placement)
            throws SQLException {
        return new OutputWriter() {};
    }

    /** Delivers the rows of a committed load. After a crash it is called again, and delivers no row twice. */
    default void publish(Publication publication) throws IOException {}

    /** Why {@link #takeBack} could not leave it as if the file had never been loaded. */
    default Optional<String> obstacle(Targets targets, StandingFile file) throws IOException, SQLException {
        return Optional.empty();
    }

    /** Removes a file's rows from its database, given that there is no {@link #obstacle}. */
    default void takeBack(Targets targets, StandingFile file) throws IOException, SQLException {}

    /** Whether {@link #takeBack} reads newer files again, given that there is no {@link #obstacle}. */
    default boolean readsToTakeBack(Targets targets, StandingFile file) throws SQLException {
        return false;
    }

    /** Whether it may have got a file in a period of which the store knows nothing. */
    default boolean mayHave(Targets targets, String project, String file, Instant from, Instant to)
            throws SQLException {
        return can(Ability.PUBLISH);
    }

    /**
     * What a load would do to it, such as "adds 3 rows to stock".
     *
     * @param rows such as "3 rows" or "its new rows"
     */
    String effect(Targets targets, String rows, NewerFiles newer) throws SQLException;

    static List<Output> of(Flow flow, Parameters parameters, Destinations destinations) {
        return flow.outputs().stream()
                .<Output>map(settings -> switch (settings) {
                    case OutputBus bus -> new BusOutput(bus.name());
                    case OutputParameters set -> new ParameterOutput(set, flow);
                    case OutputTable table -> new TableOutput(table, parameters);
                    case OutputFile file -> new FolderOutput(file, parameters, destinations);
                    case OutputQueue queue -> new MessageOutput(queue, parameters, destinations);
                })
                .toList();
    }

    static boolean any(List<Output> outputs, Ability ability) {
        return outputs.stream().anyMatch(output -> output.can(ability));
    }

    /** In the order in which they commit. */
    static List<String> databases(List<Output> outputs) {
        return outputs.stream()
                .flatMap(output -> output.database().stream())
                .distinct()
                .toList();
    }

    /** Such as "1 row" and "1,000 rows". */
    static String rows(long count) {
        return String.format(Locale.ROOT, count == 1 ? "%,d row" : "%,d rows", count);
    }
}
