package io.filebus.store;

import io.filebus.ledger.BlockRecords;
import io.filebus.ledger.FileRecords;
import io.filebus.ledger.LoadRecords;
import io.filebus.ledger.ProjectEntry;
import io.filebus.ledger.RejectRecords;
import io.filebus.ledger.RunRecords;
import io.filebus.ledger.StateRecords;
import io.filebus.ledger.Storage;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.sql.SQLException;
import java.util.function.Supplier;

/** The store as the engine sees it. */
@ApplicationScoped
public class JpaStorage implements Storage {
    private final Store store;
    private final ProjectStore projects;
    private final Ledger files;
    private final RunStore runs;
    private final LoadStore loads;
    private final BlockStore blocks;
    private final RejectStore rejects;
    private final ProjectStates states;

    @Inject
    JpaStorage(
            Store store,
            ProjectStore projects,
            Ledger files,
            RunStore runs,
            LoadStore loads,
            BlockStore blocks,
            RejectStore rejects,
            ProjectStates states) {
        this.store = store;
        this.projects = projects;
        this.files = files;
        this.runs = runs;
        this.loads = loads;
        this.blocks = blocks;
        this.rejects = rejects;
        this.states = states;
    }

    @Override
    public void inTransaction(Runnable work) {
        store.inTransaction(work);
    }

    @Override
    public <T> T fromTransaction(Supplier<T> work) {
        return store.fromTransaction(work);
    }

    @Override
    public <T> T readApart(Supplier<T> work) {
        return store.fromNewTransaction(work);
    }

    @Override
    public void add(Object record) {
        store.add(record);
    }

    @Override
    public void remove(Object found) {
        store.remove(found);
    }

    @Override
    public void force() throws SQLException {
        store.force();
    }

    @Override
    public ProjectEntry lockProject(String name) {
        return projects.lock(name);
    }

    @Override
    public FileRecords files() {
        return files;
    }

    @Override
    public RunRecords runs() {
        return runs;
    }

    @Override
    public LoadRecords loads() {
        return loads;
    }

    @Override
    public BlockRecords blocks() {
        return blocks;
    }

    @Override
    public RejectRecords rejects() {
        return rejects;
    }

    @Override
    public StateRecords states() {
        return states;
    }
}
