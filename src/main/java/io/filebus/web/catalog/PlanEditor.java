package io.filebus.web.catalog;

import io.filebus.catalog.Catalog;
import io.filebus.catalog.Installs;
import io.filebus.catalog.Plan;
import io.filebus.catalog.Plan.Part;
import io.filebus.catalog.Preview;
import io.filebus.catalog.Previews;
import io.filebus.catalog.Review;
import io.filebus.catalog.Sample;
import io.filebus.catalog.Samples;
import io.filebus.fault.Faults;
import io.filebus.layout.Column;
import io.filebus.layout.Emission;
import io.filebus.layout.Layouts;
import io.filebus.ledger.ConflictException;
import io.filebus.ledger.Saved;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Problem;
import io.filebus.project.Project;
import io.filebus.read.Readings;
import io.filebus.service.Projects;
import io.filebus.web.designer.Editor;
import io.filebus.web.designer.Form;
import io.filebus.web.designer.Key;
import io.filebus.web.designer.LayoutEditor;
import io.filebus.web.designer.Node;
import io.filebus.web.designer.PreviewView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The plan for one chosen file, with its forms, its previews and its review, which all follow each edit. */
public final class PlanEditor implements Editor {
    private final Node node;
    private final Sample.Stored sample;
    private final List<String> databases;
    private final Samples samples;
    private final Previews previews;
    private final Installs installs;
    private final LayoutEditor layout;
    private final Set<Part> overwrite = EnumSet.noneOf(Part.class);
    private final Map<String, Form> forms = new HashMap<>();
    private final Map<String, PreviewView> shown = new HashMap<>();
    private List<Problem> problems = List.of();
    private Plan plan;
    private @Nullable Review review;

    PlanEditor(
            Catalog.Suggestion suggested,
            Sample.Stored sample,
            List<String> databases,
            Samples samples,
            Previews previews,
            Installs installs) {
        this.node = Node.of(suggested.plan());
        this.plan = suggested.plan();
        this.sample = sample;
        this.databases = databases;
        this.samples = samples;
        this.previews = previews;
        this.installs = installs;
        this.layout = new LayoutEditor(this, node, samples);
        layout.adopt(sample, suggested.found(), suggested.stated());
        check();
    }

    public String file() {
        return sample.location();
    }

    String project() {
        return plan.project();
    }

    public LayoutEditor layout() {
        return layout;
    }

    /** The file under the layout, as typed rows. */
    public PreviewView rows() {
        return shown.computeIfAbsent("file", name -> {
            try {
                return new PreviewView(name, samples.preview(sample, plan.layout(), Emission.ROWS));
            } catch (IOException | InvalidException e) {
                return new PreviewView(name, Preview.failed(Faults.explain(e)));
            }
        });
    }

    /** What the project would keep of the file. */
    public PreviewView outcome() {
        return shown.computeIfAbsent("bus", name -> {
            Map<String, Preview> buses = review == null || !problems.isEmpty()
                    ? Map.of()
                    : previews.buses(
                            review.document(),
                            input -> input instanceof InputFile
                                    ? previews.input(
                                            Objects.requireNonNull(review).document(), input, sample)
                                    : Preview.failed(""));
            return new PreviewView(
                    name,
                    buses.getOrDefault(
                            plan.names().bus(), Preview.failed("There are no rows until what is marked is mended.")));
        });
    }

    public Form decisions() {
        return forms.computeIfAbsent(
                "decisions",
                name -> (plan.emission() == Emission.LINE
                                ? new Form(this)
                                        .only("Files", node, "folder", "mask", "emission", "ignoreHeader", "envelope")
                                : new Form(this).only("Files", node, "folder", "mask", "emission"))
                        .only("", node, "afterRead", "schedule", "target"));
    }

    public Form names() {
        return forms.computeIfAbsent("names", name -> {
            Stream<String> unused = Stream.of(
                    plan.emission() == Emission.LINE ? "" : "transformer", plan.target() == null ? "table" : "");
            return new Form(this).only("", node, "project").except("", node.child("names"), unused.toList());
        });
    }

    /** Null while the plan is too faulty to review. */
    public @Nullable Review review() {
        return review;
    }

    /** The problems of the project that no field of the plan is to blame for. */
    public List<Problem> otherProblems() {
        return problems.stream()
                .filter(problem -> problem.field().matches("|(operators|triggers|parameters|deadlines|sequences).*"))
                .toList();
    }

    public boolean overwrites(Review.Item item) {
        return overwrite.contains(item.part());
    }

    public void toggleOverwrite(Review.Item item) {
        if (!overwrite.remove(item.part())) {
            overwrite.add(item.part());
        }
        check();
    }

    /** Installs over the version that was reviewed. If someone has saved another, the review is then of that one. */
    Saved<Project> install(Projects.Start start) {
        try {
            return installs.install(
                            plan.withBasedOn(Objects.requireNonNull(review).basedOn()), start)
                    .project();
        } catch (ConflictException e) {
            int reviewed = Objects.requireNonNull(review).basedOn();
            overwrite.clear();
            check();
            if (review != null && review.basedOn() == reviewed) {
                throw e;
            }
            throw new ConflictException("Someone has just changed " + plan.project()
                    + ". Nothing was installed; look at the review again.");
        }
    }

    int firstFaultyStep() {
        return problems.stream()
                .map(Problem::field)
                .mapToInt(field -> field.matches("(format|columns).*")
                        ? 1
                        : field.matches("(folder|mask|emission|envelope|afterRead|schedule|target).*") ? 2 : 3)
                .min()
                .orElse(3);
    }

    @Override
    public void edited(Node edited, Key key, String before) {
        switch (key.id()) {
            case "Plan.project" -> overwrite.clear();
            case "Target.connection" -> {
                if (edited.text("connection").isEmpty()) {
                    Stream.of("table", "mode", "key").forEach(other -> edited.setText(other, ""));
                } else if (before.isEmpty()) {
                    edited.setText("table", plan.project().replaceAll("[.-]", "_"));
                }
            }
            case "AfterRead.action" -> edited.setText("to", "");
            case "Plan.emission" ->
                Readings.envelope(null).stream()
                        .map(Column::name)
                        .forEach(part -> node.child("envelope")
                                .setText(part, node.text("emission").equals("line") ? part : ""));
            default -> {}
        }
        check();
    }

    private void check() {
        List<Problem> found = new ArrayList<>();
        List<String> leftOut =
                layout.table().leftOut().stream().map(Column::heading).toList();
        plan = node.read(Plan.class, found)
                .withOverwrite(List.copyOf(overwrite))
                .withLeftOut(leftOut.isEmpty() ? null : leftOut);
        Layouts.problems(plan.layout()).forEach(problem -> found.add(new Problem(problem.field(), problem.message())));
        try {
            Review next = installs.review(plan);
            next.problems()
                    .forEach(problem -> found.add(new Problem(inPlan(problem.field(), next), problem.message())));
            review = next;
        } catch (InvalidException e) {
            found.addAll(e.problems());
            review = null;
        }
        problems = found;
        shown.clear();
    }

    /** The plan's field for one of the generated project, where that object comes from the plan. */
    private String inPlan(String field, Review of) {
        Matcher place = Pattern.compile("(operators|triggers)\\[(\\d+)]\\.(.*)").matcher(field);
        if (!place.matches()) {
            return field;
        }
        String key = place.group(3);
        if (place.group(1).equals("triggers")) {
            return "schedule." + key;
        }
        String name =
                of.document().operators().get(Integer.parseInt(place.group(2))).name();
        return of.objects().stream()
                .filter(item ->
                        name.equals(item.name()) && (item.status() != Review.Status.CUSTOMISED || overwrites(item)))
                .map(item -> key.equals("name")
                        ? "names." + item.part().word()
                        : switch (item.part()) {
                            case INPUT ->
                                key.startsWith("columns") && plan.emission() == Emission.LINE ? "envelope" : key;
                            case TABLE -> "target." + key;
                            default -> field;
                        })
                .reduce((first, last) -> last)
                .orElse(field);
    }

    @Override
    public List<Problem> problems() {
        return problems;
    }

    @Override
    public List<String> choices(Node of, Key key) {
        return switch (key.id()) {
            case "Target.connection" -> databases;
            case "Target.key" ->
                Layouts.columns(plan.layout()).stream().map(Column::name).toList();
            default -> List.of();
        };
    }

    @Override
    public Optional<String> usual(Node of, Key key) {
        return Optional.of(Boolean.toString(Layouts.format(plan.layout()).hasHeader()))
                .filter(unused -> key.id().equals("Plan.ignoreHeader"));
    }

    @Override
    public void reshape() {
        forms.clear();
        layout.forgetForms();
    }
}
