package io.filebus.project;

/** Loads the rows into a table of a database connection. */
public record OutputTable(String name, String from, String connection, String table) implements Operator {}
