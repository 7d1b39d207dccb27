package io.filebus.web;

import io.filebus.ledger.Run;
import io.filebus.service.RunView;
import java.util.ArrayList;
import java.util.List;

/** What deleting a project means for its runs that have not ended. */
public record OpenRuns(List<RunView> runs) {
    /** Empty if there are none. */
    public String consequence() {
        List<String> sentences = new ArrayList<>();
        List<Long> queued = new ArrayList<>();
        for (RunView run : runs) {
            if (run.kind() == Run.Kind.WITHDRAW) {
                return "Run " + run.id()
                        + " is a withdrawal, which cannot be cancelled. The project can be deleted when it has ended.";
            }
            if (run.status() == Run.Status.QUEUED) {
                queued.add(run.id());
            } else {
                sentences.add("Run " + run.id()
                        + " is running, and will be stopped. The files that it has committed stay loaded.");
            }
        }
        if (!queued.isEmpty()) {
            sentences.add((queued.size() == 1 ? "Run " + queued.getFirst() + " is" : queued.size() + " runs are")
                    + " queued, and will be cancelled.");
        }
        return String.join("\n", sentences);
    }
}
