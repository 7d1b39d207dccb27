package io.filebus.ledger;

import java.util.Map;
import java.util.Optional;

/** The texts that projects keep between runs. */
public interface StateRecords {
    Optional<String> get(String project, String name);

    /** The entries whose names start with the prefix, by the rest of their names. */
    Map<String, String> under(String project, String prefix);

    void put(String project, String name, String content);

    void remove(String project, String name);
}
