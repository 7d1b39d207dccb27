package io.filebus.web.designer;

import io.filebus.bus.BusColumn;
import io.filebus.catalog.Catalog;
import io.filebus.catalog.Previews;
import io.filebus.catalog.Samples;
import io.filebus.ledger.Saved;
import io.filebus.project.Connection;
import io.filebus.project.InvalidException;
import io.filebus.project.Operator;
import io.filebus.project.Parameter;
import io.filebus.project.Parameters;
import io.filebus.project.Problem;
import io.filebus.project.Project;
import io.filebus.project.ProjectBuilder;
import io.filebus.project.Switch;
import io.filebus.service.Connections;
import io.filebus.service.Names;
import io.filebus.service.Projects;
import io.filebus.web.Links;
import io.filebus.web.Messages;
import io.filebus.web.NameReuse;
import jakarta.faces.view.ViewScoped;
import jakarta.inject.Inject;
import jakarta.inject.Named;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.primefaces.PrimeFaces;

/** The page that edits a project. Nothing reaches the store before {@link #save}. */
@Named
@ViewScoped
public class Designer implements Editor, Serializable {
    private static final long serialVersionUID = 1;
    private static final Project EMPTY =
            ProjectBuilder.builder().enabled(false).operators(List.of()).build();

    @Inject
    private Projects projects;

    @Inject
    private NameReuse reuse;

    @Inject
    private Connections connections;

    @Inject
    private Catalog catalog;

    @Inject
    private Samples samples;

    @Inject
    private Previews previews;

    private String name = "";
    private int version;
    private Project saved = EMPTY;
    private Draft draft = new Draft(EMPTY);
    private Checked checked = Checked.of(draft, project -> List.of());
    private List<Saved<Connection>> known = List.of();
    private Part part = Part.OPERATORS;
    private @Nullable Bench bench;
    private @Nullable OperatorPanel panel;
    private @Nullable Form form;

    public String getName() {
        return name;
    }

    public void setName(@Nullable String next) {
        name = Objects.toString(next, "").strip();
    }

    /** Opens a project, or starts a new one if no name is given, at the tab with that label or else the first. */
    public void open(String wanted, String tab) {
        name = wanted;
        if (name.isEmpty()) {
            add("inputFile");
            draft.add("outputBus", draft.operators().getFirst());
        } else {
            Saved<Project> found = projects.get(name);
            version = found.version();
            draft = new Draft(found.document());
        }
        check();
        saved = project();
        parts().stream().filter(each -> each.label().equals(tab)).forEach(this::show);
        select(0);
    }

    public void save() {
        Names.check(name);
        Project sound = soundProject();
        Projects.Start start = version == 0 ? reuse.choice(name) : Projects.Start.TAKE_OVER;
        version = projects.save(name, sound, version, start).project().version();
        saved = project();
        reshape();
        Messages.done("Saved " + name + " as version " + version + ".");
        PrimeFaces.current()
                .executeScript(
                        "history.replaceState(null, '', '" + Links.to("/designer.xhtml", "project", name) + "')");
    }

    /** The project, unless it has a problem, at which the page then opens. */
    Project soundProject() {
        check();
        if (!problems().isEmpty()) {
            showProblem(problems().getFirst().field());
            throw new InvalidException("", "Nothing was done. Mend what is marked first.");
        }
        return project();
    }

    private void showProblem(String field) {
        show(Part.of(field));
        IntStream.range(0, draft.operators().size())
                .filter(at -> field.startsWith("operators[" + at + "]"))
                .forEach(this::select);
    }

    public int version() {
        return version;
    }

    public boolean unsaved() {
        return !project().equals(saved);
    }

    public Project project() {
        return checked.project();
    }

    /** Only a saved project has read files to try an edit on. */
    public List<Part> parts() {
        return Stream.of(Part.values())
                .filter(each -> version > 0 || each != Part.DRY_RUN)
                .toList();
    }

    public Part part() {
        return part;
    }

    public void show(Part next) {
        part = next;
        reshape();
    }

    public long problemsIn(Part which) {
        return problems().stream()
                .filter(problem -> Part.of(problem.field()) == which)
                .count();
    }

    public Form form() {
        if (form == null) {
            form = part.form(this, draft.root());
        }
        return form;
    }

    public boolean hasConnections() {
        return !known.isEmpty();
    }

    /** The parameters that operators define, by operator. */
    public List<Map.Entry<String, List<Parameter>>> ownedParameters() {
        Map<String, List<Parameter>> owned = new LinkedHashMap<>();
        for (Parameters.Declared each : Parameters.of(project())) {
            if (each.operator() != null) {
                owned.computeIfAbsent(each.operator(), operator -> new ArrayList<>())
                        .add(each.parameter());
            }
        }
        return owned.entrySet().stream().map(Map.Entry::copyOf).toList();
    }

    public Diagram diagram() {
        return checked.diagram();
    }

    public void add(String type) {
        Node added = draft.add(type, panel == null ? null : panel.node());
        check();
        new Choices(draft, project(), known, this::columns).suggestConnection(added);
        check();
        select(draft.operators().indexOf(added));
    }

    public void remove() {
        Node gone = Objects.requireNonNull(panel).node();
        int next = draft.feeder(gone).map(draft.operators()::indexOf).orElse(0);
        int at = draft.operators().indexOf(gone);
        draft.remove(gone);
        bench().remove(gone);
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
        bench().test(draft.lineage(Objects.requireNonNull(panel).node()).getLast());
        reshape();
    }

    int index(Node operator) {
        return draft.operators().indexOf(operator);
    }

    Node node(Operator operator) {
        return draft.operators().get(project().operators().indexOf(operator));
    }

    /** The columns of a bus, from the settings or else from its preview; none if neither tells. */
    List<BusColumn> columns(String bus) {
        List<BusColumn> declared = checked.columns().get(bus);
        return declared != null
                ? declared
                : bench().preview(bus).map(found -> found.rows().columns()).orElse(List.of());
    }

    Bench bench() {
        if (bench == null) {
            bench = new Bench(this, catalog, samples, previews);
        }
        return bench;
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
        known = connections.list();
        checked = Checked.of(draft, projects::problems);
        bench().forget();
    }

    @Override
    public List<Problem> problems() {
        return checked.problems();
    }

    @Override
    public List<String> choices(Node node, Key key) {
        return new Choices(draft, project(), known, this::columns).of(node, key);
    }

    @Override
    public void reshape() {
        form = null;
        bench().forgetForms();
        if (panel != null) {
            panel.forgetForms();
        }
    }
}
