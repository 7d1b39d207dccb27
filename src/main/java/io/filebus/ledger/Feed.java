package io.filebus.ledger;

/** The files of one {@code inputFile}. */
public record Feed(String project, String operator) {}
