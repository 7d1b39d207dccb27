package io.filebus.engine;

import java.io.Serializable;

/** The position that a resumed load starts from: so many of its portions are stored, with these counts. */
public record Checkpoint(long load, int portions, long accepted, long rejected) implements Serializable {}
