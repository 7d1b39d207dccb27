package io.filebus.runtime;

/** Fired on the node where a project or a connection has been saved or deleted. Other nodes find out by looking. */
public record ProjectsChanged() {}
