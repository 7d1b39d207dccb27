package io.filebus.service;

import java.util.List;

/** A run, with the names and notes of its first thousand files. */
public record RunReport(RunView run, List<String> files, List<String> notes) {
    /** All that can be said of a run in hand while the store fails. */
    static RunReport withoutStore(RunView run) {
        return new RunReport(
                run,
                List.of(),
                List.of(
                        "Filebus cannot use its store at present, so this is the run as it was at the start of the call, without its files."));
    }
}
