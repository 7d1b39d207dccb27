package io.filebus.output;

import io.filebus.database.Targets;

/** The stored bus. Its blocks are stored with their load, and go when that is taken back. */
record BusOutput(String name) implements Output {
    @Override
    public boolean can(Ability ability) {
        return ability == Ability.APPEND || ability == Ability.STORE;
    }

    @Override
    public String effect(Targets targets, String rows, NewerFiles newer) {
        return "adds " + rows + " to " + destination();
    }

    @Override
    public String destination() {
        return "the stored bus " + name;
    }
}
