package io.filebus.web.designer;

import io.filebus.bus.BusColumn;
import io.filebus.catalog.Catalog;
import io.filebus.catalog.Preview;
import io.filebus.catalog.Previews;
import io.filebus.catalog.Sample;
import io.filebus.catalog.Samples;
import io.filebus.operator.Graph;
import io.filebus.project.Connection;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Operator;
import io.filebus.project.Parameter;
import io.filebus.project.Parameters;
import io.filebus.project.Problem;
import io.filebus.project.Project;
import io.filebus.project.ProjectBuilder;
import io.filebus.project.Switch;
import io.filebus.run.service.Connections;
import io.filebus.run.service.Names;
import io.filebus.run.service.Projects;
import io.filebus.store.Saved;
import io.filebus.web.Links;
import io.filebus.web.Messages;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.primefaces.PrimeFaces;

/** The page that edits a project. Nothing reaches the store before {@link #save}. */
@Named
@ViewScoped
public class Designer implements Editor, Serializable {
    private static final long serialVersionUID = 1;
    private static final List<String> PARTS = List.of("Operators", "Triggers", "Parameters", "Settings");
    private static final Project EMPTY =
            ProjectBuilder.builder().enabled(false).operators(List.of()).build();

    @Inject
    private Projects projects;

    @Inject
    private Connections connections;

    @Inject
    private Catalog catalog;

    @Inject
    private Samples samples;

    @Inject
    private Previews previews;

    private final Map<Node, InputFileEditor> inputs = new HashMap<>();
    private String name = "";
    private int version;
    private Project saved = EMPTY;
    private Project project = EMPTY;
    private Draft draft = new Draft(EMPTY);
    private List<Problem> problems = List.of();
    private Map<String, List<BusColumn>> columns = Map.of();
    private List<Saved<Connection>> known = List.of();
    private Diagram diagram = new Diagram(EMPTY, List.of(), Map.of());
    private String part = PARTS.getFirst();
    private @Nullable Bench bench;
    private @Nullable OperatorPanel panel;
    private @Nullable Form form;

    public String getName() {
        return name;
    }

    public void setName(@Nullable String next) {
        name = Objects.toString(next, "").strip();
    }

    /** Opens a project, or starts a new one if no name is given. */
    public void open(String wanted) {
        name = wanted;
        known = connections.list();
        if (name.isEmpty()) {
            add("inputFile");
            draft.add("outputBus", draft.operators().getFirst());
        } else {
            Saved<Project> found = projects.get(name);
            version = found.version();
            draft = new Draft(found.document());
        }
        check();
        saved = project;
        select(0);
    }

    public void save() {
        Names.check(name);
        version = projects.save(name, soundProject(), version).version();
        saved = project;
        reshape();
        Messages.done("Saved " + name + " as version " + version + ".");
        PrimeFaces.current()
                .executeScript(
                        "history.replaceState(null, '', '" + Links.to("/designer.xhtml", "project", name) + "')");
    }

    /** The project, unless it has a problem, at which the page then opens. */
    Project soundProject() {
        check();
        if (!problems.isEmpty()) {
            showProblem(problems.getFirst().field());
            throw new InvalidException("", "Nothing was done. Mend what is marked first.");
        }
        return project;
    }

    private void showProblem(String field) {
        show(partOf(field));
        IntStream.range(0, draft.operators().size())
                .filter(at -> field.startsWith("operators[" + at + "]"))
                .forEach(this::select);
    }

    public int version() {
        return version;
    }

    public boolean unsaved() {
        return !project.equals(saved);
    }

    public Project project() {
        return project;
    }

    /** Only a saved project has read files to try an edit on. */
    public List<String> parts() {
        return version == 0
                ? PARTS
                : Stream.concat(PARTS.stream(), Stream.of("Dry run")).toList();
    }

    public String part() {
        return part;
    }

    public void show(String next) {
        part = next;
        reshape();
    }

    public long problemsIn(String which) {
        return problems.stream()
                .filter(problem -> partOf(problem.field()).equals(which))
                .count();
    }

    private static String partOf(String field) {
        return PARTS.stream()
                .filter(each -> field.startsWith(each.toLowerCase(Locale.ROOT)))
                .findFirst()
                .orElse(PARTS.getLast());
    }

    /** The form of any part but the operators. */
    public Form form() {
        if (form == null) {
            form = !List.of("Triggers", "Parameters").contains(part)
                    ? new Form(this).except("", draft.root(), List.of("operators", "triggers", "parameters"))
                    : new Form(this).only("", draft.root(), part.toLowerCase(Locale.ROOT));
        }
        return form;
    }

    /** The parameters that operators define, by operator. */
    public List<Map.Entry<String, List<Parameter>>> ownedParameters() {
        Map<String, List<Parameter>> owned = new LinkedHashMap<>();
        for (Parameters.Declared each : Parameters.of(project)) {
            if (each.operator() != null) {
                owned.computeIfAbsent(each.operator(), operator -> new ArrayList<>())
                        .add(each.parameter());
            }
        }
        return owned.entrySet().stream().map(Map.Entry::copyOf).toList();
    }

    public Diagram diagram() {
        return diagram;
    }

    /** The types of operator in a role: {@code input}, {@code step} or {@code output}. */
    public List<String> types(String role) {
        return Key.members(Operator.class).entrySet().stream()
                .filter(member -> role.equals(
                        Draft.isInput(member.getValue())
                                ? "input"
                                : Draft.isOutput(member.getValue()) ? "output" : "step"))
                .map(Map.Entry::getKey)
                .toList();
    }

    public String describe(String type) {
        return Wording.of("operator." + type).help();
    }

    public void add(String type) {
        Node added = draft.add(type, panel == null ? null : panel.node());
        check();
        for (Key key : added.keys()) {
            List<String> choices = key.id().endsWith(".connection") && key.required() ? choices(added, key) : List.of();
            if (choices.size() == 1) {
                added.setText(key.name(), choices.getFirst());
            }
        }
        check();
        select(draft.operators().indexOf(added));
    }

    public void remove() {
        Node gone = Objects.requireNonNull(panel).node();
        int next = draft.feeder(gone).map(draft.operators()::indexOf).orElse(0);
        int at = draft.operators().indexOf(gone);
        draft.remove(gone);
        inputs.remove(gone);
        check();
        select(next > at ? next - 1 : next);
    }

    public void select(int index) {
        panel = index < draft.operators().size()
                ? new OperatorPanel(this, draft.operators().get(index), samples)
                : null;
        reshape();
    }

    /** Null if the project has no operators. */
    public @Nullable OperatorPanel panel() {
        return panel;
    }

    /** Reads the selected operator's input afresh. */
    public void test() {
        Node top = draft.lineage(Objects.requireNonNull(panel).node()).getLast();
        if (top.type() == InputFile.class) {
            input(top).findAgain();
        }
        if (Draft.isInput(top.type())) {
            bench().test(project, project.operators().get(index(top)));
        }
        reshape();
    }

    int index(Node operator) {
        return draft.operators().indexOf(operator);
    }

    InputFileEditor input(Node node) {
        return inputs.computeIfAbsent(
                node,
                unused -> new InputFileEditor(
                        this,
                        node,
                        catalog,
                        samples,
                        () -> previews.sample(
                                project, (InputFile) project.operators().get(index(node)))));
    }

    Optional<Preview> preview(String bus) {
        return Optional.ofNullable(bench().buses(project).get(bus));
    }

    /** The columns of a bus, from the settings or else from its preview; none if neither tells. */
    List<BusColumn> columns(String bus) {
        List<BusColumn> declared = columns.get(bus);
        return declared != null
                ? declared
                : preview(bus).map(found -> found.rows().columns()).orElse(List.of());
    }

    private Bench bench() {
        if (bench == null) {
            bench = new Bench(previews, this::sample);
        }
        return bench;
    }

    private @Nullable Sample sample(Operator input) {
        return input instanceof InputFile
                ? input(draft.operators().get(project.operators().indexOf(input)))
                        .sample()
                : null;
    }

    @Override
    public void edited(Node node, Key key, String before) {
        boolean wired = Operator.class.isAssignableFrom(node.type()) || node.type() == Switch.Case.class;
        if (wired && key.name().equals("name") && !draft.followRename(node, before)) {
            String refused = node.text("name");
            node.setText("name", before);
            Messages.problems(List.of(
                    new Problem("", refused.isEmpty() ? "A name is required." : "The name " + refused + " is taken.")));
            reshape();
            PrimeFaces.current().ajax().update("designer");
        }
        check();
    }

    private void check() {
        List<Problem> found = new ArrayList<>();
        project = draft.root().read(Project.class, found);
        found.addAll(projects.problems(project));
        Map<String, Problem> byField = new LinkedHashMap<>();
        found.forEach(problem -> byField.putIfAbsent(problem.field(), problem));
        problems = List.copyOf(byField.values());
        columns = Graph.columns(project);
        diagram = new Diagram(project, problems, columns);
        bench().forget();
    }

    @Override
    public List<Problem> problems() {
        return problems;
    }

    @Override
    public List<String> choices(Node node, Key key) {
        return new Choices(draft, project, known, this::columns).of(node, key);
    }

    @Override
    public void reshape() {
        form = null;
        inputs.values().forEach(InputFileEditor::forgetForms);
        if (panel != null) {
            panel.forgetForms();
        }
    }
}
