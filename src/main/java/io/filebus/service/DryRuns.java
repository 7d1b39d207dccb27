package io.filebus.service;

import io.filebus.connection.Site;
import io.filebus.engine.Rehearsal;
import io.filebus.folder.Folder;
import io.filebus.folder.Stamp;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.LedgerFile;
import io.filebus.ledger.Load;
import io.filebus.ledger.ProjectMemory;
import io.filebus.memory.Budget;
import io.filebus.operator.Graph;
import io.filebus.pickup.Pickups;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.security.Caller;
import io.filebus.store.LoadStore;
import io.filebus.store.ProjectStore;
import io.filebus.store.Role;
import io.filebus.store.Signs;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Tries an edit of a project on files that it has read before. Only the audit trail is written to. */
@ApplicationScoped
public class DryRuns {
    private static final int MOST_FILES = 100;

    @Inject
    private Caller caller;

    @Inject
    private ProjectStore projects;

    @Inject
    private ProjectCheck check;

    @Inject
    private Signs signs;

    @Inject
    private LoadStore loads;

    @Inject
    private Pickups pickups;

    @Inject
    private ProjectMemory memory;

    @Inject
    private Site site;

    @Inject
    private Budget budget;

    /** For each of the latest files that are still where Filebus left them, newest first. */
    public List<DryRun> run(String project, Project edited, int files) {
        caller.require(Role.ADMINISTRATOR);
        if (files < 1 || files > MOST_FILES) {
            throw new InvalidException("files", "expected 1 to " + MOST_FILES + ", found " + files);
        }
        Project saved = projects.get(project).document();
        InvalidException.throwIfAny(check.problems(edited));
        List<DryRun> results = new ArrayList<>();
        for (LedgerFile file : signs.archived(project, files)) {
            try {
                budget.call(() -> compare(file, saved, edited)).ifPresent(results::add);
            } catch (IOException e) {
                throw new ConflictException(file.name() + " cannot be read: " + Folder.explain(e));
            }
        }
        if (results.isEmpty()) {
            throw new ConflictException("No file that " + project + " has read is left to try the edit on.");
        }
        caller.did("made a dry run", project);
        return results;
    }

    private Optional<DryRun> compare(LedgerFile file, Project saved, Project edited) throws IOException {
        List<Load> earlier = loads.ofFiles(List.of(file.id()));
        Optional<InputFile> before = Pickups.input(saved, file.operator());
        Optional<InputFile> after = Pickups.input(edited, file.operator())
                .or(() -> edited.operatorsOf(InputFile.class).stream()
                        .filter(renamed -> Pickups.input(saved, renamed.name()).isEmpty())
                        .findFirst());
        if (earlier.isEmpty() || before.isEmpty() || after.isEmpty()) {
            return Optional.empty();
        }
        Path path = pickups.of(file).folder().resolve(Objects.requireNonNull(file.location()));
        Optional<Stamp> stamp = Stamp.of(path);
        if (stamp.isEmpty()) {
            return Optional.empty();
        }
        var subject = new Subject(file, earlier.getFirst(), path, stamp.get());
        try (Rehearsal asSaved = rehearse(subject, saved, before.get());
                Rehearsal asEdited = rehearse(subject, edited, after.get())) {
            return Optional.of(SideBySide.compare(file, asSaved, asEdited));
        }
    }

    private record Subject(LedgerFile file, Load load, Path path, Stamp stamp) {}

    private Rehearsal rehearse(Subject subject, Project project, InputFile input) {
        Parameters parameters = Pickups.lenient(project, given(subject.load()))
                .at(subject.load().startedAt());
        return new Rehearsal(
                Graph.of(project).flow(input.name()),
                subject.path(),
                subject.stamp(),
                memory.layout(
                                subject.file().project(),
                                input.withName(subject.file().operator()))
                        .orElse(null),
                subject.file().keptAsText(),
                subject.file().targetTypes(),
                site.encodingHint(parameters.fill(input.connection())),
                parameters);
    }

    /** The values that the load had, less those that were only defaults, so that an edited default takes effect. */
    private Map<String, JsonValue> given(Load load) {
        Project then = projects.version(load.project(), load.projectVersion()).document();
        Map<String, JsonValue> values = new HashMap<>(load.parameters());
        Pickups.lenient(then, Map.of()).json().forEach(values::remove);
        return values;
    }
}
