package io.filebus.pickup;

import static io.filebus.folder.Folder.asFolder;

import io.filebus.detect.Ending;
import io.filebus.folder.Folder;
import io.filebus.folder.Listing;
import io.filebus.folder.Marker;
import io.filebus.folder.Roots;
import io.filebus.folder.Selection;
import io.filebus.folder.Stamp;
import io.filebus.layout.Format;
import io.filebus.ledger.Feed;
import io.filebus.ledger.LedgerFile;
import io.filebus.project.AfterRead;
import io.filebus.project.InputFile;
import io.filebus.project.InputFile.Recognition;
import io.filebus.project.InvalidException;
import io.filebus.project.Parameters;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** An {@code inputFile} with its parameters filled in: which folder, which files in it, and where they go afterwards. */
public final class Pickup {
    /** Where uploads wait. It is hidden, so that no trigger reads them as well. */
    public static final String UPLOADS = ".uploads/";

    static final String DELETING = ".deleting/";
    private static final List<String> USUAL_ARCHIVES = List.of("processed/", "failed/");

    private final Feed feed;
    private final InputFile input;
    private final Parameters parameters;
    private final Folder folder;

    /** With its links resolved while the folder is known to answer, since a share may hang later. Null on SFTP. */
    private final @Nullable Path localBase;

    private final String start;
    private final @Nullable String template;
    private final @Nullable Marker marker;
    private final Selection selection;
    private final List<String> archives = new ArrayList<>();

    public Pickup(String project, InputFile input, Parameters parameters, Folders folders) throws IOException {
        this.feed = new Feed(project, input.name());
        this.input = input;
        this.parameters = parameters;
        this.folder = folders.folder(parameters.fill(input.connection()));
        this.localBase = Folder.isLocal(folder.base()) ? Roots.real(folder.base()) : null;
        String own =
                asFolder(folder.locate(folder.resolve(input.folder() == null ? "" : parameters.fill(input.folder()))));
        String templateFile = input.recognition() == Recognition.TEMPLATE ? input.templateFile() : null;
        this.template = templateFile == null ? null : locate(folder, own, parameters.fill(templateFile));
        this.start = template == null ? own : Folder.parent(template);
        this.marker = input.marker() == null ? null : new Marker(parameters.fill(input.marker(), Marker.VARIABLES));
        try {
            this.selection = new Selection(fill(input.mask()), fill(input.regex()), fill(input.exclude()), marker);
        } catch (IllegalArgumentException e) {
            throw new InvalidException(input.name(), String.valueOf(e.getMessage()));
        }
        AfterRead after = input.afterReadInForce();
        USUAL_ARCHIVES.forEach(archive -> archives.add(start + archive));
        for (String archive : List.of(after.processedFolder(), after.failedFolder())) {
            String fixedPart =
                    archive.contains("${") ? Folder.parent(archive.substring(0, archive.indexOf("${"))) : archive;
            archives.add(asFolder(folder.locate(
                    folder.base().resolve(start).resolve(fixedPart).normalize())));
        }
        archives.removeIf(start::startsWith);
    }

    private @Nullable String fill(@Nullable String setting) {
        return setting == null ? null : parameters.fill(setting);
    }

    private static String locate(Folder folder, String start, String path) throws IOException {
        return folder.locate(folder.resolve(path.startsWith("/") ? path : start + path));
    }

    /** The location of a full path, or of one from the operator's folder. */
    public String locate(String path) throws IOException {
        return locate(folder, start, path);
    }

    public Feed feed() {
        return feed;
    }

    public Parameters parameters() {
        return parameters;
    }

    public InputFile input() {
        return input;
    }

    public String connection() {
        return parameters.fill(input.connection());
    }

    public Folder folder() {
        return folder;
    }

    /** The location of the folder that is scanned. */
    public String start() {
        return start;
    }

    public Optional<String> template() {
        return Optional.ofNullable(template);
    }

    public Optional<Marker> marker() {
        return Optional.ofNullable(marker);
    }

    /** The stamp of the marker of the file at a location; empty if the input uses none, or it has not come. */
    public Optional<Stamp> markerOf(String location) throws IOException {
        Optional<Path> found = marker == null ? Optional.empty() : marker.beside(folder.resolve(location));
        return found.isPresent() ? Stamp.of(found.get()) : Optional.empty();
    }

    /** Null where files need not settle, so that their endings do not matter. */
    public @Nullable Ending endingOf(Path file) {
        return input.settleTime().isZero()
                ? null
                : Ending.of(
                        file,
                        Objects.requireNonNullElse(input.format(), Format.UNKNOWN)
                                .type());
    }

    /** The location here of a file in another input's folder. Empty if the two cannot be compared. */
    public Optional<UnaryOperator<String>> locationsFrom(Pickup other) {
        try {
            Path ours = realBase();
            Path theirs = other.realBase();
            var real = new Folder(ours, folder.roots());
            return ours.getFileSystem().equals(theirs.getFileSystem())
                    ? Optional.of(location -> real.locate(theirs.resolve(location)))
                    : Optional.empty();
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    private Path realBase() throws IOException {
        return localBase == null ? folder.base().toRealPath() : localBase;
    }

    /** All that decides which files are taken. */
    List<Object> selectionSettings() {
        return List.of(
                input,
                folder.base().toString(),
                start,
                Arrays.asList(template, fill(input.mask()), fill(input.regex()), fill(input.exclude())));
    }

    public Map<String, Stamp> list() throws IOException {
        return Listing.of(folder, start, this::descendsInto);
    }

    private boolean descendsInto(String subfolder) {
        return Boolean.TRUE.equals(input.subfolders())
                && template == null
                && !("/" + subfolder.substring(start.length())).contains("/.")
                && archives.stream().noneMatch(subfolder::startsWith);
    }

    /** Whether a scan looks there at all. */
    public boolean covers(String location) {
        String parent = Folder.parent(location);
        boolean inside = location.startsWith(start) && location.startsWith("/") == start.startsWith("/");
        return inside && (parent.equals(start) || descendsInto(parent));
    }

    /** Why a file that a scan finds is not for this operator; empty if it is. */
    public Optional<String> objection(String location) {
        if (template != null) {
            return template.equals(location) ? Optional.empty() : Optional.of("Not the template file.");
        }
        return selection.objection(location.substring(start.length()));
    }

    public boolean takes(String location) {
        return covers(location) && objection(location).isEmpty();
    }

    /** Whether the location is in a folder where files wait to be deleted. */
    public static boolean isToBeDeleted(String location) {
        return ("/" + Folder.parent(location)).endsWith("/" + DELETING);
    }

    /** Where the after-read action puts a file, unless that name is taken. */
    Path destination(LedgerFile file) throws IOException {
        AfterRead after = input.afterReadInForce();
        Map<String, Object> variables =
                variables(file.project(), Objects.requireNonNull(file.run()), file.name(), file.updatedAt());
        String subfolder = covers(file.name()) ? Folder.parent(file.name().substring(start.length())) : "";
        String fileName = Folder.fileName(file.name());
        if (file.failed()) {
            return folder.resolve(
                    locate(asFolder(parameters.fill(after.failedFolder(), variables)) + subfolder + fileName));
        }
        String newName = parameters.fill(after.newName(), variables);
        return folder.resolve(
                switch (after.actionInForce()) {
                    case MOVE ->
                        locate(asFolder(parameters.fill(after.processedFolder(), variables)) + subfolder + newName);
                    case RENAME -> Folder.parent(file.name()) + newName;
                    case DELETE -> start + DELETING + fileName;
                    case NONE -> Objects.requireNonNull(file.location());
                });
    }

    /** What the names of archived and written files may use besides parameters. */
    public static Map<String, Object> variables(String project, long run, String location, Instant time) {
        String fileName = Folder.fileName(location);
        String stem = FilenameUtils.removeExtension(fileName);
        return Map.of(
                "fileName", fileName,
                "name", stem,
                "extension", stem.equals(fileName) ? "" : fileName.substring(stem.length() + 1),
                "date", time.atZone(ZoneId.systemDefault()),
                "run", run,
                "project", project);
    }
}
