package io.filebus.project;

/** The rows of a query, in which {@code :name} binds a parameter. */
public record InputSql(String name, String connection, String sql) implements Operator {}
