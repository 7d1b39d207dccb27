package io.filebus.project;

/** Keeps the rows in Filebus's own store. */
public record OutputBus(String name, String from) implements Operator.Output {}
