package io.filebus.output;

import io.filebus.bus.BusColumn;
import io.filebus.database.LoadId;
import io.filebus.database.Targets;
import io.filebus.ledger.FileCause;
import io.filebus.operator.Flow;
import io.filebus.project.OutputParameters;
import java.util.List;
import java.util.Optional;

/** Parameters. The operator measures the rows, so nothing is written. */
record ParameterOutput(OutputParameters settings, Flow flow) implements Output {
    @Override
    public String name() {
        return settings.name();
    }

    @Override
    public boolean can(Ability ability) {
        return ability == Ability.SET_PARAMETERS
                || (ability == Ability.ORDERED
                        && settings.parameters().stream().anyMatch(OutputParameters.Setting::kept));
    }

    /** One that it sets, and that the next file is read with. */
    private Optional<String> carried() {
        return settings.parameters().stream()
                .map(OutputParameters.Setting::name)
                .filter(flow.carriedParameters()::contains)
                .findFirst();
    }

    @Override
    public OutputWriter open(Targets targets, LoadId load, List<BusColumn> columns, Placement placement) {
        if (placement.purpose() == Placement.Purpose.NEW && !placement.anyway()) {
            placement
                    .newer()
                    .oldest()
                    .ifPresent(newer -> carried().ifPresent(name -> {
                        throw new HeldException(
                                FileCause.OLDER,
                                "It is older than " + newer.name() + ", which has changed the kept parameter " + name
                                        + " that its rows depend on. Set that parameter to the value that this file needs, and load it anyway.");
                    }));
        }
        return new OutputWriter() {};
    }

    @Override
    public Optional<String> obstacle(Targets targets, StandingFile file) {
        return carried()
                .flatMap(name -> file.newer()
                        .oldest()
                        .map(newer -> "the newer file " + newer.name()
                                + " was read with the value that it gave to the kept parameter " + name));
    }

    @Override
    public String effect(Targets targets, String rows, NewerFiles newer) {
        return "sets the parameters of " + name();
    }
}
