package io.filebus.engine.model;

/** The node is dead. Each call that it still makes to a port throws this again, so that it can change nothing. */
final class Killed extends Error {
    private static final long serialVersionUID = 1;

    Killed() {
        super(null, null, false, false);
    }
}
