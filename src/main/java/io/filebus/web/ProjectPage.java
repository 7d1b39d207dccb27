package io.filebus.web;

import io.filebus.incident.TriggerLog;
import io.filebus.project.InputFile;
import io.filebus.project.InputFolder;
import io.filebus.project.InputParameters;
import io.filebus.project.InputSql;
import io.filebus.project.Operator;
import io.filebus.project.OutputTable;
import io.filebus.service.FileView;
import io.filebus.service.LedgerFiles;
import io.filebus.service.Rows;
import io.filebus.service.RunView;
import io.filebus.service.Runs;
import io.filebus.service.States;
import io.filebus.store.Ledger;
import io.filebus.store.Page;
import io.filebus.store.RunStore;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** {@code /project.xhtml?name=}: what the project does, and what it has done lately. */
@Named
@ViewScoped
public class ProjectPage extends LivePage<ProjectPage.Picture> {
    private static final long serialVersionUID = 1;
    private static final Page FEW = new Page(0, 5);
    private static final int LOADS = 100;

    /** An operator in a line. */
    public record Step(String name, String type, String detail) {}

    /** The triggers by their keys, and the latest files, runs and rows. */
    public record Picture(
            Map<String, TriggerLog.Status> triggers, List<FileView> files, List<RunView> runs, StoredRows rows) {}

    @Inject
    private ProjectFrame frame;

    @Inject
    private States states;

    @Inject
    private LedgerFiles files;

    @Inject
    private Runs runs;

    @Inject
    private Rows rows;

    private @Nullable Map<String, String> folders;

    @Override
    protected Picture look() {
        String name = frame.getName();
        return new Picture(
                states.get(name).triggers(),
                files.list(new Ledger.Filter(name, null, null), FEW),
                runs.list(new RunStore.Filter(name, null), FEW),
                StoredRows.of(rows, rows.latest(name, LOADS), getAddress()));
    }

    public int getLoads() {
        return LOADS;
    }

    /** Where the inputs look for files, by operator. */
    public Map<String, String> getFolders() {
        if (folders == null) {
            folders = states.folders(frame.getName());
        }
        return folders;
    }

    public List<Step> getSteps() {
        return frame.getProject().document().operators().stream()
                .map(operator -> new Step(
                        operator.name(),
                        StringUtils.uncapitalize(operator.getClass().getSimpleName()),
                        detail(operator)))
                .toList();
    }

    private String detail(Operator operator) {
        return switch (operator) {
            case InputFile input ->
                Objects.requireNonNullElse(input.mask(), "Files") + " in "
                        + getFolders().getOrDefault(input.name(), input.connection());
            case InputFolder input -> "Lists " + input.connection();
            case InputSql input -> "Queries " + input.connection();
            case InputParameters input -> "";
            case OutputTable output ->
                "From " + output.from() + " to the table " + output.table() + " in " + output.connection();
            case Operator.Step step -> "From " + step.from();
        };
    }
}
