package io.filebus.bus;

/** A column as the bus knows it: a name and a type, with nothing about where it was read from. */
public record BusColumn(String name, ColumnType type) {}
