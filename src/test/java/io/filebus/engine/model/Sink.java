package io.filebus.engine.model;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;

/** An output: how a project names it, what a file does to it, and what it really holds. List a new one in {@link Designs}. */
interface Sink {
    /** That of its operator, and of its table, queue or folder. It is the same in every version. */
    String name();

    /** Its keys in the project, besides its name and what feeds it. */
    String json();

    /** Makes what must be there before a load. */
    default void prepare(World world) throws SQLException, IOException {}

    /** Whether it can take all of these rows. */
    default boolean fits(List<Row> rows) {
        return true;
    }

    /** Loads one file's rows after those that it has. */
    default void load(List<Row> held, List<Row> rows) {
        held.addAll(rows);
    }

    default boolean appends() {
        return true;
    }

    default boolean replaces() {
        return false;
    }

    /** Whether it keeps the rows of a file that is superseded, since they have been handed on. */
    default boolean handsOn() {
        return false;
    }

    /** The same destination after an edit of the project. */
    default Sink edited() {
        return this;
    }

    List<Row> read(World world) throws SQLException, IOException;
}
