package io.filebus.database;

import java.util.UUID;

/** Names a load in the store and in every target database, with what a DBA needs to recognise it there. */
public record LoadId(UUID id, String project, String file) {}
