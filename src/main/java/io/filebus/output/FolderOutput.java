package io.filebus.output;

import io.filebus.bus.BusColumn;
import io.filebus.database.Targets;
import io.filebus.operator.FileOutput;
import io.filebus.operator.OutputCheck;
import io.filebus.project.OutputFile;
import io.filebus.project.Parameters;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Files that are written after the commit. */
record FolderOutput(OutputFile settings, Parameters parameters, Destinations destinations) implements Output {
    @Override
    public String name() {
        return settings.name();
    }

    @Override
    public Optional<String> connection() {
        return Optional.of(parameters.fill(settings.connection()));
    }

    @Override
    public String server() {
        return "the folder " + parameters.fill(settings.connection());
    }

    @Override
    public boolean can(Ability ability) {
        return ability == Ability.APPEND || ability == Ability.PUBLISH;
    }

    @Override
    public Optional<OutputCheck> check(Targets targets, List<BusColumn> columns) throws IOException {
        FileOutput.checkPlace(settings, parameters, destinations);
        return Optional.empty();
    }

    @Override
    public void publish(Publication rows) throws IOException {
        FileOutput.publish(
                settings,
                rows.columns(),
                rows.blocks(),
                rows.load(),
                parameters,
                rows.variables(),
                destinations,
                rows.journal());
    }

    @Override
    public Optional<String> obstacle(Targets targets, StandingFile file) {
        return Optional.of("a file that was written is not deleted");
    }

    @Override
    public String effect(Targets targets, String rows, NewerFiles newer) {
        return "writes " + rows + " to the output file " + name();
    }
}
