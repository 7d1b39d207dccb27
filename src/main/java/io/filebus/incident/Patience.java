package io.filebus.incident;

import java.time.Duration;

/** How long a state must last before it is told. The servers of the tests divide the short ones by {@code filebus.haste}. */
final class Patience {
    private static final int HASTE = Integer.getInteger("filebus.haste", 1);

    /** A trigger that is back within this time has lost nothing worth telling. */
    static final Duration BLIP = Duration.ofSeconds(30).dividedBy(HASTE);

    /** How long a run may wait for another system or for a worker. */
    static final Duration STALL = Duration.ofSeconds(60).dividedBy(HASTE);

    /** How long an incident must be without trouble to be over. */
    static final Duration CALM = Duration.ofSeconds(15).dividedBy(HASTE);

    /** The same for one that has come back before. */
    static final Duration CALM_AFTER_RELAPSE = Duration.ofMinutes(15);

    /** The longest time between two reviews of a project. They find what a node did not live to review. */
    static final Duration UNREVIEWED = Duration.ofMinutes(5).dividedBy(HASTE);

    private Patience() {}
}
