package io.filebus.run.load;

import io.filebus.fault.Faults;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.LedgerFile.State;
import io.filebus.ledger.Load;
import io.filebus.ledger.Run;
import io.filebus.operator.Flow;
import io.filebus.project.InputFile;
import io.filebus.run.Execution;
import io.filebus.run.Leases;
import io.filebus.run.pickup.AfterReads;
import io.filebus.run.pickup.Claims;
import io.filebus.store.BlockStore;
import io.filebus.store.Ledger;
import io.filebus.store.LoadStore;
import io.filebus.store.Store;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;

/** Records what became of loads that are not committed. None of their rows stays anywhere. */
@ApplicationScoped
public class Failures {
    @Inject
    private Store store;

    @Inject
    private Ledger ledger;

    @Inject
    private LoadStore loads;

    @Inject
    private BlockStore blocks;

    @Inject
    private Leases leases;

    @Inject
    private Recovery recovery;

    /** {@code changed} are those of the loads whose files changed while they were read, whatever else befell them. */
    void record(Execution execution, Flow flow, List<Loading> failed, List<Loading> changed) {
        if (failed.isEmpty()) {
            return;
        }
        leases.fenced(execution.lease(), run -> {
            Instant now = store.now();
            for (Loading loading : failed) {
                Load load = loading.load();
                Optional<LedgerFile> file = Optional.ofNullable(load.file())
                        .filter(id -> run.kind() == Run.Kind.LOAD)
                        .map(ledger::get);
                String subject = load.name().isEmpty() ? load.operator() : load.name();
                Optional<Throwable> fault = loading.systemFault();
                if (changed.contains(loading)) {
                    recovery.discard(load.id());
                    file.ifPresent(record -> record.unsettle(record.stamp(), now));
                    if (run.cause() != Run.Cause.FILE) {
                        run.fail(subject + " changed while it was being read, and was not loaded.");
                    }
                } else if (fault.isPresent()) {
                    execution.log(Level.WARNING, subject + ": " + Faults.explain(fault.get()), fault.get());
                    recovery.discard(load.id());
                    file.ifPresent(record -> Claims.postpone(record, fault.get(), now));
                    run.fail(subject + ": " + Faults.explain(fault.get()));
                } else {
                    refuse(loading, now);
                    file.ifPresent(record -> record.identify(record.stamp(), loading.digest()));
                    file.ifPresent(record -> refuse(record, (InputFile) flow.input(), loading.refusal(), now));
                    run.fail(subject + " was refused. " + loading.refusal());
                }
            }
        });
    }

    private void refuse(Loading loading, Instant now) {
        Load load = loads.get(loading.load().id());
        loading.record(load);
        load.end(Load.State.REFUSED, loading.refusal(), now);
        blocks.deleteAll(load.id());
    }

    private static void refuse(LedgerFile file, InputFile input, String why, Instant now) {
        file.become(State.REFUSED, why, now);
        if (Boolean.TRUE.equals(input.strictOrder())) {
            file.block();
        }
        AfterReads.schedule(file, input, now);
    }
}
