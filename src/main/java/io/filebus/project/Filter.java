package io.filebus.project;

/** Passes on the rows for which a condition is true. */
public record Filter(String name, String from, String condition) implements Operator.Step {}
