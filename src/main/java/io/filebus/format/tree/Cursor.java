package io.filebus.format.tree;

import io.filebus.format.Cells;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A walk over XML or JSON, which look alike through it. It stands on one node at a time, and the caller must use that
 * node up before moving on: by {@link #skip}, or as its {@link #shape} says. A node of shape {@code VALUE} needs neither.
 */
public interface Cursor extends Closeable {
    /** The name of the child that holds an XML element's own text, where it has other children too. */
    String TEXT = "#text";

    /** How a node is walked. */
    enum Shape {
        /** No children: read {@link #scalar} and its characters. */
        VALUE,
        /** An XML element with attributes and text only: call {@link #nextChild} until it gives null. */
        TAGGED,
        /** Named children: call {@link #nextChild} until it gives null. */
        OBJECT,
        /** A list of values inside a list, walked as an object whose children are named 1, 2 and so on. */
        TUPLE,
        /** Several nodes under one name: call {@link #nextItem} until it gives false. */
        LIST
    }

    /** What a value is. */
    enum Scalar {
        NULL,
        /** Text without its surrounding space. */
        TEXT,
        /** Text whose every character counts. */
        QUOTED,
        NUMBER,
        BOOLEAN,
        /** A list or object as JSON text. */
        JSON
    }

    /** Moves to the top node of the next document: once for XML, and once a line for JSON Lines. */
    boolean nextDocument() throws IOException;

    /** Checks what follows a document that has been used up. */
    void endDocument() throws IOException;

    /** Moves to the next child of the innermost node being walked and gives its name, or null at that node's end. */
    @Nullable
    String nextChild() throws IOException;

    boolean nextItem() throws IOException;

    Shape shape() throws IOException;

    /** Whether the shape is {@code LIST}, found without reading any of the node. */
    boolean isList();

    void skip() throws IOException;

    /** The line on which the node starts. Ask before anything else about the node. */
    long line();

    Scalar scalar();

    char[] chars() throws IOException;

    int offset();

    int length();

    /** One line of JSON Lines is malformed. The walk goes on with the next document. */
    final class BadLine extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final long line;
        private final String text;

        public BadLine(long line, String text, String reason) {
            super(reason, null, false, false);
            this.line = line;
            this.text = text;
        }

        /** Makes the cells a bad row that holds the line. */
        void fill(Cells cells) {
            cells.begin(line);
            cells.add(Cells.Kind.TEXT, text);
            cells.fault(String.valueOf(getMessage()));
        }
    }
}
