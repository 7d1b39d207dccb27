package io.filebus.pickup;

import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.ProjectMemory;
import io.filebus.ledger.ProjectRecords;
import io.filebus.ledger.Run;
import io.filebus.ledger.Saved;
import io.filebus.ledger.Storage;
import io.filebus.project.AfterRead;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.OutputParameters;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.project.Sftp;
import io.filebus.project.Trigger;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Makes pickups: for a run, for a record outside its run, and for the inputs that may want the same files. */
public final class Pickups {
    /**
     * An input that a scan or a run without parameters would read for.
     *
     * @param fixed its pickup, if that is in a local folder that no kept value can change
     */
    private record Reader(Saved<Project> project, InputFile input, Optional<Pickup> fixed) {}

    private record Index(List<Saved<Project>> projects, List<Reader> readers) {}

    private final Storage storage;
    private final ProjectRecords projects;
    private final ProjectMemory memory;
    private final Folders folders;
    private volatile Index index = new Index(List.of(), List.of());

    public Pickups(Storage storage, ProjectRecords projects, ProjectMemory memory, Folders folders) {
        this.storage = storage;
        this.projects = projects;
        this.memory = memory;
        this.folders = folders;
    }

    public Pickup of(String project, InputFile input, Parameters parameters) throws IOException {
        return new Pickup(project, input, parameters, folders);
    }

    /** The input as it is now, so that a fixed setting takes effect, with the parameters of the file's run. */
    public Pickup of(LedgerFile file) throws IOException {
        Optional<Saved<Project>> current = projects.find(file.project())
                .filter(project -> input(project.document(), file.operator()).isPresent());
        Optional<Run> run = runOf(file);
        Project project = current.or(() -> run.map(old -> projects.version(old.project(), old.projectVersion())))
                .orElseThrow(() -> new InvalidException("", "The project " + file.project() + " is gone."))
                .document();
        InputFile input = input(project, file.operator())
                .orElseThrow(() -> new InvalidException("", "The operator " + file.operator() + " is gone."));
        return of(
                file.project(), input, lenient(project, run.map(Run::parameters).orElse(JsonValue.EMPTY_JSON_OBJECT)));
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
        Optional<Run> run = storage.runs().of(file);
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

    /** The input with the values that a run would start with if it were given none. */
    public Pickup of(Saved<Project> project, InputFile input) throws IOException {
        return of(project.name(), input, usualValues(project, input));
    }

    private Parameters usualValues(Saved<Project> project, InputFile input) {
        Map<String, JsonValue> values = memory.parameters(project);
        project.document().fileTrigger(input).map(Trigger::parameters).ifPresent(values::putAll);
        return lenient(project.document(), values);
    }

    /** The inputs of enabled projects, and the others of the same project, that may want the same files. */
    List<Pickup> beside(Pickup own) {
        Optional<Sftp> account = folders.account(own.connection());
        List<Pickup> others = new ArrayList<>();
        for (Reader reader : readers()) {
            boolean sameProject = reader.project().name().equals(own.feed().project());
            if (sameProject
                    ? !reader.input().name().equals(own.feed().operator())
                    : reader.project().document().live()) {
                reader.fixed()
                        .filter(local -> account.isEmpty())
                        .or(() -> reader.fixed().isPresent()
                                ? Optional.empty()
                                : on(account, reader.project(), reader.input()))
                        .ifPresent(others::add);
            }
        }
        return others;
    }

    /** The holding times of all inputs, and the usual one. */
    Set<Duration> holdingTimes() {
        Set<Duration> times = new HashSet<>(Set.of(AfterRead.USUAL_HOLD));
        projects.all()
                .forEach(project -> project.document()
                        .operatorsOf(InputFile.class)
                        .forEach(input -> times.add(input.afterReadInForce().holdTime())));
        return times;
    }

    /** The index of who reads where. */
    @SuppressWarnings("ReferenceEquality") // The list is a snapshot: it is the same one until a project changes.
    private List<Reader> readers() {
        Index known = index;
        List<Saved<Project>> all = projects.all();
        if (all != known.projects()) {
            List<Reader> readers = new ArrayList<>();
            for (Saved<Project> project : all) {
                boolean fixed =
                        project.document().operatorsOf(OutputParameters.class).isEmpty();
                for (InputFile input : project.document().operatorsOf(InputFile.class)) {
                    if (input.recognition() != InputFile.Recognition.PARAMETER
                            || project.document().fileTrigger(input).isPresent()) {
                        readers.add(new Reader(
                                project, input, fixed ? on(Optional.empty(), project, input) : Optional.empty()));
                    }
                }
            }
            known = new Index(all, readers);
            index = known;
        }
        return known.readers();
    }

    /** A server that has none of the files is not contacted, since it may be down. */
    private Optional<Pickup> on(Optional<Sftp> account, Saved<Project> project, InputFile input) {
        try {
            Parameters values = usualValues(project, input);
            return folders.account(values.fill(input.connection())).equals(account)
                    ? Optional.of(of(project.name(), input, values))
                    : Optional.empty();
        } catch (IOException | InvalidException e) {
            // It has no folder until it is fixed or given its parameters, and so matches no file.
            return Optional.empty();
        }
    }

    public static Optional<InputFile> input(Project project, String operator) {
        return project.operator(operator).filter(InputFile.class::isInstance).map(InputFile.class::cast);
    }

    /** The given values that the project knows, over its defaults. A required one may be missing. */
    public static Parameters lenient(Project project, Map<String, JsonValue> given) {
        Map<String, JsonValue> values = new HashMap<>();
        project.declaredParameters()
                .forEach(each ->
                        values.put(each.name(), Objects.requireNonNullElse(each.defaultValue(), JsonValue.NULL)));
        values.putAll(given);
        return Parameters.unset(project).withKnown(values);
    }
}
