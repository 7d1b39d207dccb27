package io.filebus.catalog;

/** A file to detect or preview. */
public sealed interface Sample {
    /** The most that is uploaded or pasted. */
    int MOST_BYTES = 16 << 20;

    /** A file in a folder connection, by its location. */
    record Stored(String connection, String location) implements Sample {}

    /** A file that a person sent. It is never put in a connection's folder. */
    @SuppressWarnings("ArrayRecordComponent")
    record Uploaded(String name, byte[] bytes) implements Sample {}

    /** Text, which says nothing about the encoding of the files that it stands for. */
    record Pasted(String text) implements Sample {}
}
