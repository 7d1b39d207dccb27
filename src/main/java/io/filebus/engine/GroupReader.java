package io.filebus.engine;

import io.filebus.bus.Portion;
import io.filebus.bus.Portions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Opens and parses the sources of a group, one after another, ahead of the operators. */
public final class GroupReader implements AutoCloseable {
    /** How far parsing may run ahead. A few blocks stay in the processor's cache. A group's are mostly tiny. */
    private static final int ITEMS_AHEAD = 4;

    private static final int GROUP_ITEMS_AHEAD = 24;
    private static final int PART_PORTIONS_AHEAD = 3;

    /** Each load is an opening, its portions, and an end. */
    public sealed interface Item {
        StagedLoad load();

        /** Roughly the memory that it holds. */
        default long bytes() {
            return 0;
        }
    }

    record Opening(StagedLoad load, RowSource.Opened opened) implements Item {}

    /** The portion with this number, from 0. */
    record Read(StagedLoad load, int number, Portion portion) implements Item {
        @Override
        public long bytes() {
            return portion.bytes();
        }
    }

    /** There are no more rows, because of the fault if there is one. */
    record End(StagedLoad load, @Nullable Throwable fault) implements Item {}

    private final Deque<StagedLoad> left;
    private final Executor threads;
    private final Runnable check;
    private final ReadAhead<Item> items;
    private final List<ReadAhead<Portion>> parts = new ArrayList<>();
    private RowSource.@Nullable Opened opened;
    private int number;

    GroupReader(List<StagedLoad> group, Executor threads, Runnable check) {
        this.left = new ArrayDeque<>(group);
        this.threads = threads;
        this.check = check;
        this.items = new ReadAhead<>(
                new ReadAhead.Source<>(this::produce, Item::bytes, () -> 0L, this::closeSource),
                group.size() == 1 ? ITEMS_AHEAD : GROUP_ITEMS_AHEAD,
                threads);
    }

    /** Null after the last. */
    @Nullable
    Item next() throws IOException {
        return items.take(check);
    }

    private @Nullable Item produce() {
        StagedLoad load = left.peek();
        if (load == null) {
            return null;
        }
        Throwable fault = null;
        try {
            Item item = advance(load);
            if (item != null) {
                return item;
            }
        } catch (IOException | SQLException | RuntimeException | Error e) {
            fault = e instanceof UncheckedIOException wrapper ? wrapper.getCause() : e;
        }
        try {
            closeSource();
        } catch (IOException e) {
            fault = Objects.requireNonNullElse(fault, e);
        }
        return new End(left.remove(), fault);
    }

    private @Nullable Item advance(StagedLoad load) throws IOException, SQLException {
        LoadPlan plan = load.plan();
        RowSource.Opened source = opened;
        if (source == null) {
            source = plan.source().open(plan.flow(), plan.parameters());
            opened = source;
            number = 0;
            List<Portions> streams = source.reading() == null
                    ? List.of()
                    : source.reading().split(plan.source().ways());
            if (streams.size() > 1) {
                streams.forEach(stream -> parts.add(new ReadAhead<>(
                        new ReadAhead.Source<>(stream::next, Portion::bytes, stream::nextBytes, stream),
                        PART_PORTIONS_AHEAD,
                        threads)));
            }
            return new Opening(load, source);
        }
        if (!load.worthReading()) {
            return null;
        }
        Portion portion = parts.isEmpty()
                ? source.portions().next()
                : parts.get(number % parts.size()).take(check);
        return portion == null ? null : new Read(load, number++, portion);
    }

    private void closeSource() throws IOException {
        parts.forEach(ReadAhead::close);
        parts.clear();
        RowSource.Opened source = opened;
        opened = null;
        if (source != null) {
            source.portions().close();
        }
    }

    @Override
    public void close() {
        items.close();
    }
}
