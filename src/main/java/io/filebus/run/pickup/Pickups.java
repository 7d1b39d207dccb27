package io.filebus.run.pickup;

import io.filebus.connection.Site;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.NotFoundException;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.project.Sftp;
import io.filebus.project.Trigger;
import io.filebus.run.Memory;
import io.filebus.store.Ledger;
import io.filebus.store.ProjectStore;
import io.filebus.store.RunStore;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Finds the pickup that a record belongs to, outside its run. */
@ApplicationScoped
public class Pickups {
    @Inject
    private ProjectStore projects;

    @Inject
    private RunStore runs;

    @Inject
    private Memory memory;

    @Inject
    private Site site;

    /** The operator as it is now, so that a mended setting takes effect, with the parameters of the file's run. */
    public Pickup of(LedgerFile file) throws IOException {
        Optional<Run> run = runOf(file);
        Project project = projects.find(file.project())
                .filter(current -> input(current.document(), file.operator()).isPresent())
                .or(() -> run.map(old -> projects.version(old.project(), old.projectVersion())))
                .orElseThrow(() -> new NotFoundException("project", file.project()))
                .document();
        InputFile input = input(project, file.operator())
                .orElseThrow(() -> new InvalidException("", "The operator " + file.operator() + " is gone."));
        return new Pickup(
                file.project(),
                input,
                lenient(project, run.map(Run::parameters).orElse(JsonValue.EMPTY_JSON_OBJECT)),
                site);
    }

    /** The values that the file's last run started with, as far as the project still has them and does not keep its own. */
    public Map<String, JsonValue> parametersForRetry(Saved<Project> project, LedgerFile file) {
        Map<String, JsonValue> values = new HashMap<>();
        runOf(file).ifPresent(run -> values.putAll(run.startParameters()));
        values.keySet().retainAll(Parameters.unset(project.document()).names());
        values.keySet().removeAll(memory.parameters(project).keySet());
        return values;
    }

    /** Defaults never stand in for the parameters of a run that retention has removed. */
    private Optional<Run> runOf(LedgerFile file) {
        Optional<Run> run = runs.of(file);
        if (run.isEmpty()
                && file.run() != null
                && projects.find(file.project())
                        .filter(project ->
                                !project.document().declaredParameters().isEmpty())
                        .isPresent()) {
            throw new InvalidException(
                    "",
                    "Retention has removed run " + file.run() + ", and with it the parameters that " + file.name()
                            + " was read with. Drop the file in the folder again.");
        }
        return run;
    }

    /** The operator with the values that a run would start with if it were given none. */
    public Pickup of(Saved<Project> project, InputFile input) throws IOException {
        return new Pickup(project.name(), input, usualValues(project, input), site);
    }

    private Parameters usualValues(Saved<Project> project, InputFile input) {
        Map<String, JsonValue> values = memory.parameters(project);
        project.document().fileTrigger(input).map(Trigger::parameters).ifPresent(values::putAll);
        return lenient(project.document(), values);
    }

    /** The operators of enabled projects, and the others of the same project, that may want the same files. */
    List<Pickup> beside(Pickup own) {
        List<Pickup> others = new ArrayList<>();
        Optional<Sftp> account = site.account(own.connection());
        for (Saved<Project> project : projects.all()) {
            if (!project.document().live() && !project.name().equals(own.feed().project())) {
                continue;
            }
            for (InputFile input : project.document().operatorsOf(InputFile.class)) {
                boolean onlyNamed = input.recognition() == InputFile.Recognition.PARAMETER
                        && project.document().fileTrigger(input).isEmpty();
                if (!onlyNamed && !own.feed().equals(new Ledger.Feed(project.name(), input.name()))) {
                    try {
                        // A server that has none of these files is not contacted, since it may be down.
                        Parameters values = usualValues(project, input);
                        if (site.account(values.fill(input.connection())).equals(account)) {
                            others.add(new Pickup(project.name(), input, values, site));
                        }
                    } catch (IOException | InvalidException e) {
                        // It has no folder until it is mended or given its parameters, and so matches no file.
                    }
                }
            }
        }
        return others;
    }

    public static Optional<InputFile> input(Project project, String operator) {
        return project.operator(operator).filter(InputFile.class::isInstance).map(InputFile.class::cast);
    }

    /** The given values that the project knows, over its defaults. A required one may be missing. */
    public static Parameters lenient(Project project, Map<String, JsonValue> given) {
        Parameters unset = Parameters.unset(project);
        Map<String, JsonValue> values = new HashMap<>();
        project.declaredParameters()
                .forEach(each ->
                        values.put(each.name(), Objects.requireNonNullElse(each.defaultValue(), JsonValue.NULL)));
        values.putAll(given);
        values.keySet().retainAll(unset.names());
        return unset.with(values);
    }
}
