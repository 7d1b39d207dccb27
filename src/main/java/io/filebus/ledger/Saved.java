package io.filebus.ledger;

/** A document under its name, at one of its versions. */
public record Saved<T>(String name, int version, T document) {}
