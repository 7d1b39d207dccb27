package io.filebus.ledger;

import java.util.Collection;
import java.util.List;

/** The loads. Lists are in the order in which the loads began. */
public interface LoadRecords {
    /** The sum of some loads. */
    record Total(int files, Counts counts) {}

    /** A {@link NotFoundException} if there is none. */
    Load get(long id);

    List<Load> get(List<Long> ids);

    List<Load> ofRun(long run, Load.State... states);

    boolean anyLoaded(long run);

    List<Load> ofFiles(Collection<Long> files);

    /** The names of the files that one input has loaded in a run, each once. */
    List<String> namesLoaded(long run, String operator);

    Total total(long run);
}
