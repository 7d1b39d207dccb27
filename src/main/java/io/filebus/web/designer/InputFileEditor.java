package io.filebus.web.designer;

import io.filebus.catalog.Catalog;
import io.filebus.catalog.Masks;
import io.filebus.catalog.Sample;
import io.filebus.catalog.Samples;
import io.filebus.fault.Faults;
import io.filebus.folder.Folder;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.project.InvalidException;
import io.filebus.project.Problem;
import io.filebus.security.ForbiddenException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.primefaces.event.FileUploadEvent;
import org.primefaces.model.file.UploadedFile;

/** The four tabs of an {@code inputFile}, and the sample that they share. */
public final class InputFileEditor implements Editor {
    private static final int MOST_TEXT = 100_000;
    private static final List<String> TABS =
            List.of("Template file", "File format", "Columns", "Input file properties");
    private static final List<String> RECOGNITION =
            List.of("recognition", "mask", "regex", "exclude", "subfolders", "orderBy");
    private static final List<String> READINESS = List.of("settleSeconds", "marker");
    private static final List<String> READING = List.of("emission", "strict", "parallel");
    private static final List<String> TEMPLATE =
            List.of("name", "connection", "folder", "templateFile", "templateText");

    /** Finds the sample that an input's settings lead to. */
    interface Finder {
        Optional<Sample> find() throws IOException;
    }

    private final Editor page;
    private final Node node;
    private final Catalog catalog;
    private final Samples samples;
    private final Finder finder;
    private final LayoutEditor layout;
    private @Nullable Sample sample;
    private @Nullable FolderView folder;
    private @Nullable Form form;
    private String tab = TABS.getFirst();
    private String error = "";
    private String suggestedMask = "";
    private boolean pasting;

    InputFileEditor(Editor page, Node node, Catalog catalog, Samples samples, Finder finder) {
        this.page = page;
        this.node = node;
        this.catalog = catalog;
        this.samples = samples;
        this.finder = finder;
        this.layout = new LayoutEditor(page, node, samples);
        this.pasting = node.has("templateText");
        layout.look(find());
    }

    public List<String> tabs() {
        return TABS;
    }

    public String tab() {
        return tab;
    }

    public void show(String next) {
        tab = next;
        reshape();
    }

    public long problemsOn(String name) {
        String path = node.path() + ".";
        return problems().stream()
                .filter(problem -> problem.field().startsWith(path))
                .map(problem -> problem.field().substring(path.length()).replaceFirst("[.\\[].*", ""))
                .filter(key -> tabOf(key).equals(name))
                .count();
    }

    private static String tabOf(String key) {
        return TABS.get(
                TEMPLATE.contains(key)
                        ? 0
                        : key.equals("format") || READING.contains(key) ? 1 : key.equals("columns") ? 2 : 3);
    }

    public LayoutEditor layout() {
        return layout;
    }

    /** The plain fields of the tab that is shown. */
    public Form form() {
        if (form == null) {
            form = switch (TABS.indexOf(tab)) {
                case 0 ->
                    new Form(this)
                            .only("", node, "name", "connection", "folder", pasting ? "templateText" : "templateFile");
                case 1 -> {
                    // A whole file has next to no format. What matters is which files become rows.
                    boolean whole = node.child("format").text("type").matches("text|binary");
                    yield (whole ? new Form(this).only("Files", node, "recognition", "mask") : new Form(this))
                            .only("Reading", node, READING.toArray(String[]::new));
                }
                case 2 -> new Form(this);
                default ->
                    new Form(this)
                            .only("Recognition", node, RECOGNITION.toArray(String[]::new))
                            .only("Readiness", node, READINESS.toArray(String[]::new))
                            .only("", node, "afterRead")
                            .except(
                                    "Bad rows and repeats",
                                    node,
                                    Stream.of(
                                                    TEMPLATE,
                                                    READING,
                                                    RECOGNITION,
                                                    READINESS,
                                                    List.of("format", "columns", "afterRead"))
                                            .flatMap(List::stream)
                                            .toList());
            };
        }
        return form;
    }

    public boolean isPasting() {
        return pasting;
    }

    /** Text takes the place of the file as the sample, so going back to a file drops the text. */
    public void setPasting(boolean next) {
        pasting = next;
        folder = null;
        if (!next && node.has("templateText")) {
            node.setText("templateText", "");
            edited(node, node.key("templateText"), "");
        }
        reshape();
    }

    /** Null unless a file is being chosen. */
    public @Nullable FolderView folder() {
        return folder;
    }

    public void browse() {
        if (!node.has("connection")) {
            throw new InvalidException("", "Choose a connection first.");
        }
        folder = folder != null
                ? null
                : new FolderView(catalog, node.text("connection"), node.text("folder"), this::choose);
    }

    private void choose(String location) {
        if (!location.startsWith(Folder.asFolder(node.text("folder")))) {
            node.setText("folder", "");
        }
        if (!node.has("folder")) {
            node.setText("folder", Catalog.arrivalFolder(location));
        }
        node.setText(
                "templateFile",
                location.substring(Folder.asFolder(node.text("folder")).length()));
        folder = null;
        take(new Sample.Stored(node.text("connection"), location), Folder.fileName(location));
    }

    public void upload(FileUploadEvent event) throws IOException {
        UploadedFile file = event.getFile();
        if (file.getSize() > Sample.MOST_BYTES) {
            throw new InvalidException(
                    "", "A sample has at most " + (Sample.MOST_BYTES >> 20) + " MB. Put a larger one in the folder.");
        }
        var uploaded = new Sample.Uploaded(file.getFileName(), file.getContent());
        if (!pasting) {
            take(uploaded, uploaded.name());
            return;
        }
        Format format = samples.detect(uploaded, Layout.UNKNOWN).detection().format();
        if (format.encoding() == null || uploaded.bytes().length > MOST_TEXT) {
            throw new InvalidException(
                    "", "Expected a text file of up to 100 kB. Upload any other as a template file.");
        }
        node.setText("templateText", new String(uploaded.bytes(), format.charset()).replaceFirst("^\uFEFF", ""));
        edited(node, node.key("templateText"), "");
        reshape();
    }

    public void generateTree() {
        if (!node.has("templateText")) {
            throw new InvalidException("", "Paste a sample first, or load one from a file.");
        }
        take(new Sample.Pasted(node.text("templateText")), "");
    }

    private void take(Sample next, String fileName) {
        if (node.text("mask").equals(suggestedMask) && !node.has("regex") && !fileName.isEmpty()) {
            suggestedMask = Masks.of(fileName);
            node.setText("mask", suggestedMask);
        }
        sample = next;
        error = "";
        layout.take(next);
        tab = TABS.get(1);
        layout.changed();
    }

    @Nullable
    Sample sample() {
        return sample;
    }

    /** Says which sample is used, or why there is none. */
    public String about() {
        return switch (sample) {
            case null -> error.isEmpty() ? "There is no sample yet." : error;
            case Sample.Stored stored ->
                "The sample is " + stored.location() + ". Only its start is read, and nothing is changed.";
            case Sample.Uploaded uploaded ->
                "The sample is your upload " + uploaded.name() + ", which is not saved with the project.";
            case Sample.Pasted pasted -> "The sample is the text, which is saved with the project.";
        };
    }

    /** A file on the server may have come, or have been archived. */
    void findAgain() {
        if (!(sample instanceof Sample.Uploaded)) {
            layout.look(find());
        }
    }

    private @Nullable Sample find() {
        try {
            error = "";
            sample = finder.find().orElse(null);
        } catch (IOException | InvalidException | ForbiddenException e) {
            error = e instanceof ForbiddenException ? "Only administrators see samples." : Faults.explain(e);
            sample = null;
        }
        return sample;
    }

    @Override
    public void edited(Node edited, Key key, String before) {
        if (key.id().equals("InputFile.emission")) {
            node.list("columns").clear();
        }
        page.edited(edited, key, before);
        if (edited == node && TEMPLATE.contains(key.name()) && !key.name().equals("name")) {
            folder = null;
            if (!(sample instanceof Sample.Uploaded) || key.name().startsWith("template")) {
                layout.look(find());
            }
        }
    }

    @Override
    public List<Problem> problems() {
        return page.problems();
    }

    @Override
    public List<String> choices(Node of, Key key) {
        return page.choices(of, key);
    }

    @Override
    public Optional<String> usual(Node of, Key key) {
        return key.id().equals("AfterRead.action") && !of.has("action")
                ? Optional.of(Relevance.action(of))
                : Optional.empty();
    }

    @Override
    public void reshape() {
        page.reshape();
    }

    void forgetForms() {
        form = null;
        layout.forgetForms();
    }
}
