package io.filebus.ledger;

import java.util.List;
import java.util.Optional;

/** The runs. */
public interface RunRecords {
    /** A {@link NotFoundException} if there is none. */
    Run get(long id);

    /** The last run that read the file, unless retention has removed it. */
    Optional<Run> of(LedgerFile file);

    /** Locks the run until the transaction ends. */
    Run lock(long id);

    /** The runs that have not ended, oldest first. */
    List<Run> open();

    default List<Run> open(String project) {
        return open().stream().filter(run -> run.project().equals(project)).toList();
    }

    /** Newest first. */
    List<Run> latest(String project, int count);
}
