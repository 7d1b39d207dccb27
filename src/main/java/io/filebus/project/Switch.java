package io.filebus.project;

import java.util.List;

/** Sends each row down the bus of the first case whose condition is true, or else down {@code <name>.default}. */
public record Switch(String name, String from, List<Case> cases) implements Operator.Step {
    public static final String DEFAULT = "default";

    /** One branch. */
    public record Case(String name, String condition) {}

    public String bus(String branch) {
        return name + "." + branch;
    }
}
