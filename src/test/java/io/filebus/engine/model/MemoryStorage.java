package io.filebus.engine.model;

import io.filebus.ledger.BlockRecords;
import io.filebus.ledger.FileRecords;
import io.filebus.ledger.LoadRecords;
import io.filebus.ledger.NotFoundException;
import io.filebus.ledger.ProjectEntry;
import io.filebus.ledger.RejectRecords;
import io.filebus.ledger.Run;
import io.filebus.ledger.RunRecords;
import io.filebus.ledger.StateRecords;
import io.filebus.ledger.Storage;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** One node's way to the store. It behaves as JPA under JTA does, for one thread. */
final class MemoryStorage implements Storage {
    private final Disk disk;
    private final Consumer<Call> calls;
    private StoreTransaction open;
    private long nextId;

    MemoryStorage(Disk disk, Consumer<Call> calls) {
        this.disk = disk;
        this.calls = calls;
    }

    Optional<StoreTransaction> openTransaction() {
        return Optional.ofNullable(open);
    }

    @Override
    public void inTransaction(Runnable work) {
        fromTransaction(() -> {
            work.run();
            return null;
        });
    }

    @Override
    public <T> T fromTransaction(Supplier<T> work) {
        if (open != null) {
            try {
                return work.get();
            } catch (RuntimeException e) {
                open.doom();
                throw e;
            }
        }
        calls.accept(Call.STORE_BEGIN);
        open = new StoreTransaction(disk);
        T result;
        boolean changed;
        try {
            result = work.get();
            calls.accept(Call.STORE_COMMIT);
            long before = disk.commits();
            open.commit();
            changed = disk.commits() > before;
        } finally {
            open = null;
        }
        if (changed) {
            calls.accept(Call.STORE_COMMITTED);
        }
        return result;
    }

    private <T> T query(Function<StoreTransaction, T> query) {
        return fromTransaction(() -> {
            calls.accept(Call.STORE_QUERY);
            open.requireAlive();
            return query.apply(open);
        });
    }

    <T> List<T> select(Class<T> type, Predicate<T> wanted) {
        return query(transaction -> transaction.select(type, wanted));
    }

    <T> T get(Class<T> type, long id) {
        return query(transaction -> transaction.find(type, id))
                .orElseThrow(() -> new NotFoundException(type.getSimpleName(), id));
    }

    <T> T lock(Class<T> type, long id) {
        return query(transaction -> transaction.lock(type, id))
                .orElseThrow(() -> new NotFoundException(type.getSimpleName(), id));
    }

    <T> void delete(Class<T> type, Predicate<T> which) {
        inTransaction(() -> select(type, which).forEach(this::remove));
    }

    @Override
    public void add(Object record) {
        if (nextId % Disk.IDS_IN_A_BLOCK == 0) {
            nextId = disk.nextBlockOfIds();
        }
        Entities.number(record, record instanceof Run ? disk.nextRun() : nextId++);
        inTransaction(() -> open.add(record));
    }

    @Override
    public void remove(Object found) {
        inTransaction(() -> open.remove(found));
    }

    @Override
    public void force() throws SQLException {
        try {
            calls.accept(Call.STORE_FORCE);
        } catch (Outage e) {
            throw new SQLException(e.getMessage(), e);
        }
        disk.force();
    }

    @Override
    public ProjectEntry lockProject(String name) {
        return lock(ProjectEntry.class, 0);
    }

    @Override
    public FileRecords files() {
        return new MemoryFiles(this);
    }

    @Override
    public RunRecords runs() {
        return new MemoryRuns(this);
    }

    @Override
    public LoadRecords loads() {
        return new MemoryLoads(this);
    }

    @Override
    public BlockRecords blocks() {
        return new MemoryBlocks(this);
    }

    @Override
    public RejectRecords rejects() {
        return new MemoryRejects(this);
    }

    @Override
    public StateRecords states() {
        return new MemoryStates(this);
    }

    @Override
    public <T> T readApart(Supplier<T> work) {
        return fromTransaction(work);
    }
}
