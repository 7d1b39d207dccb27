package io.filebus.service;

import io.filebus.runtime.Expiry;
import io.filebus.store.LoadStore;
import io.filebus.store.Page;
import io.filebus.store.RunStore;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;

/** Makes the reports of runs. It checks no role, since it also works after the caller's thread has gone. */
@ApplicationScoped
class RunReports {
    private static final Page NAMED_FILES = new Page(0, 1000);

    @Inject
    private LoadStore loads;

    @Inject
    private Expiry expiry;

    @Inject
    private RunStore runs;

    RunReport of(long run) {
        return of(RunView.of(runs.get(run)));
    }

    RunReport of(RunView run) {
        var files = new LinkedHashSet<String>();
        var notes = new ArrayList<>(expiry.notes(run.project(), run.id()));
        for (LoadView load :
                loads.ofRun(run.id(), NAMED_FILES).stream().map(LoadView::of).toList()) {
            if (load.file() != null) {
                files.add(load.name());
            }
            load.notes().forEach(note -> notes.add(load.name() + ": " + note));
        }
        return new RunReport(run, List.copyOf(files), notes);
    }
}
