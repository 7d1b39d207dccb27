package io.filebus.runtime;

/** Fired on the node where a run has ended. */
public record RunEnded(String project, long run) {}
