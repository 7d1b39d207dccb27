package io.filebus.ledger;

import java.sql.SQLException;
import java.util.function.Supplier;

/**
 * Filebus's own database, as the engine sees it. A call outside a transaction has its own, and gives copies. Records
 * that are found inside one are written back when it ends.
 */
public interface Storage {
    /** Runs the work in the current transaction, or else in one of its own. */
    void inTransaction(Runnable work);

    <T> T fromTransaction(Supplier<T> work);

    /** Reads in a transaction of its own, so that the caller's does not keep what is found. */
    <T> T readApart(Supplier<T> work);

    /** Gives the record its id. */
    void add(Object record);

    void remove(Object found);

    /** Makes all that has been committed survive a power cut. */
    void force() throws SQLException;

    /** Locks the project until the transaction ends. Lock it before any of its runs. */
    ProjectEntry lockProject(String name);

    FileRecords files();

    RunRecords runs();

    LoadRecords loads();

    BlockRecords blocks();

    RejectRecords rejects();

    StateRecords states();
}
