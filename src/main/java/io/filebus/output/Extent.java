package io.filebus.output;

/** Which rows of a file a load gives to an output. */
public enum Extent {
    /** All, in place of any that an earlier load of the file gave. */
    ALL,
    /** All, among which is every row that the earlier load gave. */
    ALL_AGAIN,
    /** Those that the earlier load did not give. */
    ADDED
}
