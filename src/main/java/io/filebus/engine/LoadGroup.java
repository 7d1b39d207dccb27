package io.filebus.engine;

import io.filebus.database.Targets;
import io.filebus.folder.Digests;
import io.filebus.ledger.Counts;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import io.filebus.pickup.Archiver;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * The open loads of a run, which share one batch job and one commit. Its methods are the job's steps, in their order.
 * Each finds the loads at whatever state an earlier worker left them in, and has nothing to do if they are past it.
 */
public final class LoadGroup {
    private interface Step {
        void run() throws IOException, SQLException;
    }

    private interface Query<T> {
        T run() throws IOException, SQLException;
    }

    private final Execution execution;
    private final Ports ports;
    private final Flows flows;
    private final Leases leases;
    private final LoadPlanner planner;
    private final Committer committer;
    private final Publisher publisher;
    private final Archiver archiver;
    private final Targets targets;
    private final List<Closeable> resources = new ArrayList<>();
    private List<StagedLoad> staged = List.of();
    private List<Load> committed = List.of();
    private List<Load> withOutcome = List.of();
    private @Nullable Staging staging;
    private @Nullable GroupReader reader;
    private @Nullable Checkpoint reached;
    private @Nullable Checkpoint saved;
    private long unwrittenBytes;

    LoadGroup(
            Execution execution,
            Ports ports,
            Flows flows,
            Leases leases,
            LoadPlanner planner,
            Committer committer,
            Publisher publisher,
            Archiver archiver) {
        this.execution = execution;
        this.ports = ports;
        this.flows = flows;
        this.leases = leases;
        this.planner = planner;
        this.committer = committer;
        this.publisher = publisher;
        this.archiver = archiver;
        this.targets = new Targets(execution.databases(), Execution.label(execution.run()));
    }

    /** Stage: finds the loads in the store, and starts to read their files. */
    public void openReader() throws IOException, SQLException {
        step(() -> {
            LoadPlanner.Open open = planner.open(execution, targets);
            resources.addAll(open.resources());
            committed = open.committed();
            List<StagedLoad> loads = open.toStage().stream()
                    .map(plan -> new StagedLoad(plan, flows, digest(plan)))
                    .toList();
            staged = loads;
            if (!loads.isEmpty()) {
                execution.showProgress(() -> loads.stream()
                        .mapToDouble(StagedLoad::progress)
                        .average()
                        .orElse(0));
                staging = new Staging(execution, flows, ports.endpoints(), targets, loads);
                reader = new GroupReader(loads, ports.host().threads(), execution::checkLease);
            }
        });
    }

    private Future<String> digest(LoadPlan plan) {
        return plan.load().sha256() == null && plan.source() instanceof FileSource file
                ? ports.host()
                        .threads()
                        .submit(() -> Digests.of(file.path(), file.stamp().size(), execution.activity()::progressed))
                : CompletableFuture.completedFuture(Objects.toString(plan.load().sha256(), ""));
    }

    /** Stage: the next item, or null after the last. */
    public GroupReader.@Nullable Item read() throws IOException, SQLException {
        return answer(() -> Optional.ofNullable(
                        reader == null || staging == null || staging.mustSplit() ? null : reader.next()))
                .orElse(null);
    }

    /** Stage: the operators, and the tables that their rows go to. */
    public Optional<Staged> process(GroupReader.Item item) throws IOException, SQLException {
        execution.activity().progressed();
        Optional<Staged> result = answer(() -> Objects.requireNonNull(staging).process(item));
        unwrittenBytes += result.map(Staged::bytes).orElse(0L);
        return result;
    }

    /** Roughly the memory that the processed items hold until they are written. */
    public long unwrittenBytes() {
        return unwrittenBytes;
    }

    /** Stage: stores blocks and bad rows, unseen, in the caller's transaction. */
    public void write(List<Staged> chunk) throws IOException, SQLException {
        step(() -> {
            leases.hold(execution);
            unwrittenBytes = 0;
            for (Staged some : chunk) {
                some.blocks().forEach(ports.storage()::add);
                some.rejects().forEach(ports.storage()::add);
                reached = some.checkpoint();
            }
        });
    }

    /** Stage: stores the position after the chunk that was just written, in the same transaction. */
    public @Nullable Checkpoint checkpoint() throws IOException, SQLException {
        step(() -> {
            Checkpoint position = reached;
            if (position != null && !position.equals(saved) && staged.size() == 1) {
                ports.storage()
                        .loads()
                        .get(position.load())
                        .checkpoint(position.portions(), new Counts(position.accepted(), position.rejected()));
                saved = position;
            }
        });
        return reached;
    }

    /** Gives each load its outcome, and commits the databases. */
    public void commit() throws IOException, SQLException {
        step(() -> {
            if (staging != null) {
                Committer.Result result = committer.commit(execution, staging, targets);
                committed = result.toPublish();
                withOutcome = result.withOutcome();
            } else if (!committed.isEmpty()) {
                committed = committer.recover(execution, committed, resources);
                withOutcome = committed;
            }
            targets.close();
        });
    }

    /** Writes files and sends messages, and then calls the loads and their files loaded. */
    public void publish() throws IOException, SQLException {
        step(() -> {
            if (!committed.isEmpty()) {
                publisher.publish(execution, committed);
            }
        });
    }

    /** Moves, renames or deletes the files. With that the job has come to its end. */
    public void archive() throws IOException, SQLException {
        step(() -> {
            if (execution.run().kind() == Run.Kind.LOAD) {
                Map<String, List<Long>> byInput = new LinkedHashMap<>();
                for (Load load : withOutcome) {
                    Optional.ofNullable(load.file())
                            .ifPresent(file -> byInput.computeIfAbsent(load.operator(), none -> new ArrayList<>())
                                    .add(file));
                }
                byInput.forEach((input, files) ->
                        archiver.performFor(execution.project(), input, execution.parameters(), files));
            }
            execution.jobEnded(null);
        });
    }

    /** Rolls back whatever is not committed. To be called however the job has ended. */
    public void close() {
        Optional.ofNullable(reader).ifPresent(GroupReader::close);
        targets.close();
        staged.forEach(StagedLoad::release);
        resources.forEach(IOUtils::closeQuietly);
    }

    private void step(Step step) throws IOException, SQLException {
        answer(() -> {
            step.run();
            return true;
        });
    }

    private <T> T answer(Query<T> step) throws IOException, SQLException {
        try {
            return execution.memory().call(step::run);
        } catch (Exception | Error e) {
            execution.jobEnded(e);
            throw ExceptionUtils.asRuntimeException(e);
        }
    }
}
