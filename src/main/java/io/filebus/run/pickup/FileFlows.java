package io.filebus.run.pickup;

import io.filebus.connection.Site;
import io.filebus.connection.sftp.Copies;
import io.filebus.ledger.FileAction;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.operator.Flow;
import io.filebus.project.InputFile;
import io.filebus.project.OutputParameters;
import io.filebus.run.Execution;
import io.filebus.run.Memory;
import io.filebus.run.load.Loader;
import io.filebus.run.load.Loading;
import io.filebus.run.load.Recovery;
import io.filebus.store.Batches;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.Closeable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToIntFunction;

/** Runs a flow that starts at an {@code inputFile}: claims the files, and loads small ones in groups that share a commit. */
@ApplicationScoped
public class FileFlows {
    private static final int GROUP_FILES = Batches.SIZE;
    private static final long GROUP_BYTES = 4 << 20;
    /** A group that one file has spoiled is tried again in so many smaller ones. */
    private static final int SHARES = 8;

    private static final int SUSPECT_CRASHES = 2;

    @Inject
    private Site site;

    @Inject
    private Memory memory;

    @Inject
    private Claims claims;

    @Inject
    private Screening screening;

    @Inject
    private Loader loader;

    @Inject
    private Recovery recovery;

    @Inject
    private AfterReads afterReads;

    public void run(Execution execution, Flow flow, InputFile input) throws IOException, SQLException {
        var pickup = new Pickup(execution.project().name(), input, execution.parameters(), site);
        Deque<LedgerFile> left = new ArrayDeque<>(claims.claim(execution, flow, pickup));
        double total = left.size();
        Map<Long, Integer> company = new HashMap<>();
        boolean first = true;
        while (!left.isEmpty()) {
            // The first good load teaches the project the layout that the others are then held to.
            boolean single =
                    first && memory.layout(execution.project().name(), input).isEmpty();
            List<LedgerFile> group =
                    single || !sharesCommits(flow, input) ? List.of(left.remove()) : takeGroup(left, company);
            double done = total - left.size() - group.size();
            try (Closeable ignored = Copies.of(pickup.folder(), locations(group))) {
                List<Loading> loadings = screening.screen(execution, flow, pickup, group);
                execution
                        .lease()
                        .showProgress(() -> (done
                                        + loadings.stream()
                                                .mapToDouble(Loading::progress)
                                                .sum())
                                / total);
                if (!loader.load(execution, flow, loadings)) {
                    group.forEach(file -> company.put(file.id(), group.size() / SHARES));
                }
            }

            List<LedgerFile> after = afterReads.perform(pickup, group, FileAction.Stage.PENDING);
            after.reversed().stream()
                    .filter(file -> file.state() == State.LOADING)
                    .forEach(left::addFirst);
            first = single && after.stream().noneMatch(file -> file.state() == State.LOADED);
            Optional<LedgerFile> obstacle = after.stream()
                    .filter(file ->
                            file.blocking() || (file.state() == State.WAITING && Turns.orderMatters(input, flow)))
                    .findFirst();
            if (obstacle.isPresent()) {
                claims.releaseBehind(execution, obstacle.get().name());
                break;
            }
        }
        if (execution.run().epoch() > 1) {
            recovery.discardStaged(execution);
        }
    }

    private static List<String> locations(List<LedgerFile> group) {
        return group.stream().map(LedgerFile::location).filter(Objects::nonNull).toList();
    }

    /** Not where one load changes what the next finds: a replaced table, parameters, or the feed's own order. */
    private static boolean sharesCommits(Flow flow, InputFile input) {
        return !flow.replaces()
                && flow.preliminaries().isEmpty()
                && flow.outputs().stream().noneMatch(OutputParameters.class::isInstance)
                && !Boolean.TRUE.equals(input.strictOrder())
                && !Boolean.TRUE.equals(input.supersede());
    }

    /** {@code company} has the largest group that a file may be in, where that is less than usual. */
    private static List<LedgerFile> takeGroup(Deque<LedgerFile> left, Map<Long, Integer> company) {
        ToIntFunction<LedgerFile> most =
                file -> file.crashes() < SUSPECT_CRASHES ? company.getOrDefault(file.id(), GROUP_FILES) : 1;
        List<LedgerFile> group = new ArrayList<>(List.of(left.remove()));
        long bytes = group.getFirst().stamp().size();
        while (!left.isEmpty()
                && group.size() < Math.min(most.applyAsInt(group.getFirst()), most.applyAsInt(left.element()))) {
            bytes += left.element().stamp().size();
            if (bytes > GROUP_BYTES) {
                break;
            }
            group.add(left.remove());
        }
        return group;
    }
}
