package io.filebus.output;

import io.filebus.database.Targets;

/** Parameters. The operator measures the rows, so nothing is written. */
record ParameterOutput(String name) implements Output {
    @Override
    public boolean can(Ability ability) {
        return ability == Ability.SET_PARAMETERS;
    }

    @Override
    public String effect(Targets targets, String rows, NewerFiles newer) {
        return "sets the parameters of " + name;
    }
}
