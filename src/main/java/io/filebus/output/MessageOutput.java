package io.filebus.output;

import io.filebus.bus.BusColumn;
import io.filebus.database.Targets;
import io.filebus.operator.OutputCheck;
import io.filebus.project.OutputQueue;
import io.filebus.project.Parameters;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Messages that are sent after the commit. */
record MessageOutput(OutputQueue settings, Parameters parameters, Destinations destinations) implements Output {
    @Override
    public String name() {
        return settings.name();
    }

    @Override
    public boolean can(Ability ability) {
        return ability == Ability.APPEND || ability == Ability.PUBLISH;
    }

    /** A parameter without a value throws here. */
    @Override
    public Optional<OutputCheck> check(Targets targets, List<BusColumn> columns) {
        Stream.of(settings.connection(), settings.queue())
                .filter(Objects::nonNull)
                .forEach(parameters::fill);
        return Optional.empty();
    }

    @Override
    public void publish(Publication rows) {
        destinations.send(settings, rows.blocks(), rows.load(), parameters);
    }

    @Override
    public Optional<String> obstacle(Targets targets, StandingFile file) {
        return file.rowsGiven(this) == 0
                ? Optional.empty()
                : Optional.of("messages that were sent cannot be called back");
    }

    @Override
    public String effect(Targets targets, String rows, NewerFiles newer) {
        return "sends " + rows + " to the queue " + settings.queue();
    }
}
