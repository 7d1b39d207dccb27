package io.filebus.engine;

import io.filebus.database.Databases;
import io.filebus.database.LoadId;
import io.filebus.database.Targets;
import io.filebus.fault.Faults;
import io.filebus.folder.Fingerprint;
import io.filebus.ledger.FileCause;
import io.filebus.ledger.FileEvent;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.ProjectMemory.Abandoned;
import io.filebus.ledger.Run;
import io.filebus.project.InvalidException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/** Loads that were abandoned during their commit. Before their rows are loaded again, their database is asked if it has them. */
final class AbandonedLoads {
    private final Ports ports;
    private final ProjectMemory memory;

    AbandonedLoads(Ports ports, ProjectMemory memory) {
        this.ports = ports;
        this.memory = memory;
    }

    /** In the transaction that abandons the run, after its epoch has been raised. */
    void remember(Run run, Load load) {
        Long file = load.file();
        if (file != null) {
            memory.keepAbandoned(
                    run.project(),
                    new Abandoned(
                            load.loadId().id().toString(),
                            run.id(),
                            run.epoch(),
                            Execution.label(run),
                            load.outcome().orElseThrow().connections().getFirst(),
                            run.kind() == Run.Kind.REPLAY ? file : null,
                            load.name(),
                            ports.storage().files().get(file).stamp().size(),
                            Objects.toString(load.sha256(), "")));
        }
    }

    /** Why the file must be held: it is one of the abandoned ones, a copy of one, or one that has grown. */
    Optional<FileEvent.Held> obstacle(List<Abandoned> all, Admission.Candidate file, Databases databases)
            throws IOException {
        List<Abandoned> same = new ArrayList<>();
        for (Abandoned load : all) {
            boolean couldBe = load.size() == file.stamp().size()
                    || (load.size() < file.stamp().size()
                            && load.name().equals(file.file().name()));
            if (load.replayOf() == null
                    && couldBe
                    && new Fingerprint(load.size(), 0, load.sha256()).isStartOf(file.path())) {
                same.add(load);
            }
        }
        return ask(databases, file.file().project(), same);
    }

    /** Why the file's rejects cannot be replayed. */
    Optional<String> obstacleToReplay(LedgerFile file) {
        return ask(
                        ports.endpoints(),
                        file.project(),
                        memory.abandoned(file.project()).stream()
                                .filter(load -> Long.valueOf(file.id()).equals(load.replayOf()))
                                .toList())
                .map(FileEvent.Held::reason);
    }

    private Optional<FileEvent.Held> ask(Databases databases, String project, List<Abandoned> loads) {
        for (Abandoned load : loads) {
            String rows = " rows of this file from run " + load.run() + ", which was abandoned";
            var id = new LoadId(UUID.fromString(load.id()), project, load.name());
            try {
                if (!Targets.fence(databases, load.connection(), load.label(), List.of(id), load.epoch())
                        .isEmpty()) {
                    return Optional.of(new FileEvent.Held(
                            FileCause.REPEATS,
                            "The database " + load.connection() + " has" + rows + ". Their filebus_load_id is "
                                    + load.id() + ". No other output has them."));
                }
            } catch (SQLException | InvalidException e) {
                return Optional.of(new FileEvent.Held(
                        FileCause.ABANDONED,
                        "The database " + load.connection() + " may have" + rows + ". " + Faults.explain(e)));
            }
            ports.storage().inTransaction(() -> memory.forgetAbandoned(project, load));
        }
        return Optional.empty();
    }
}
