package io.filebus.run.pickup;

import io.filebus.operator.Flow;
import io.filebus.project.InputFile;
import io.filebus.project.InputFile.Recognition;
import io.filebus.store.Ledger;
import io.filebus.store.LedgerFile;
import io.filebus.store.Run;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Which of the ready files may load now. */
@ApplicationScoped
public class Turns {
    @Inject
    private Store store;

    @Inject
    private Ledger ledger;

    /** Whether a file that must be tried again holds back the later ones. */
    static boolean orderMatters(InputFile input, Flow flow) {
        return flow.ordered()
                || input.recognition() == Recognition.BOOKMARK
                || Boolean.TRUE.equals(input.strictOrder());
    }

    /** The files for one run, in order. Only a person's run does not wait out a back-off. */
    public List<LedgerFile> next(Pickup pickup, Flow flow, List<LedgerFile> ready, Run.Cause cause) {
        if (ready.isEmpty()) {
            return ready;
        }
        Instant now = store.now();
        Predicate<LedgerFile> due = file -> cause == Run.Cause.MANUAL
                || file.retryAt() == null
                || !file.retryAt().isAfter(now);
        Stream<LedgerFile> files = ready.stream();
        files = orderMatters(pickup.input(), flow) ? files.takeWhile(due) : files.filter(due);
        return pickup.input().recognitionInForce() == Recognition.ALL
                ? files.toList()
                : files.limit(1).toList();
    }

    /** Whether the first of the files is still as it was found, and has not been taken by a run in the meantime. */
    public boolean stillWaiting(List<LedgerFile> files) {
        LedgerFile seen = files.getFirst();
        LedgerFile now = ledger.byId(List.of(seen.id())).get(seen.id());
        return now != null && now.state() == LedgerFile.State.WAITING && Objects.equals(now.run(), seen.run());
    }
}
