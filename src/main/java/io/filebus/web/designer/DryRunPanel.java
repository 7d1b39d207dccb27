package io.filebus.web.designer;

import io.filebus.project.Project;
import io.filebus.service.DryRun;
import io.filebus.service.DryRuns;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tries the designer's draft on files that the project has read before. */
@Named
@ViewScoped
public class DryRunPanel implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int USUAL_FILES = 5;

    @Inject
    private Designer designer;

    @Inject
    private DryRuns dryRuns;

    private int files = USUAL_FILES;
    private @Nullable Project tried;
    private int version;
    private List<DryRun> results = List.of();

    public int getFiles() {
        return files;
    }

    public void setFiles(int count) {
        files = count;
    }

    public void run() {
        Project draft = designer.soundProject();
        results = dryRuns.run(designer.getName(), draft, files);
        tried = draft;
        version = designer.version();
    }

    /** None once the draft has changed or has been saved. */
    public List<DryRun> results() {
        return designer.project().equals(tried) && designer.version() == version ? results : List.of();
    }
}
