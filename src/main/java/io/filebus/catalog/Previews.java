package io.filebus.catalog;

import io.filebus.bus.RefusedException;
import io.filebus.connection.Site;
import io.filebus.engine.OtherInputs;
import io.filebus.fault.Faults;
import io.filebus.folder.Folder;
import io.filebus.folder.Selection;
import io.filebus.layout.Emission;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import io.filebus.memory.Budget;
import io.filebus.memory.NoMemoryException;
import io.filebus.operator.InputRows;
import io.filebus.pickup.Pickup;
import io.filebus.project.InputFile;
import io.filebus.project.InputFolder;
import io.filebus.project.InputSql;
import io.filebus.project.InvalidException;
import io.filebus.project.Operator;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.read.ReadSettings;
import io.filebus.security.Caller;
import io.filebus.store.Role;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Previews a project that need be neither saved nor finished. Nothing is written, moved or remembered. */
@ApplicationScoped
public class Previews {
    private static final int MOST_NAMES = 5000;
    private static final int MOST_FILES = 10;

    @Inject
    private Caller caller;

    @Inject
    private Site site;

    @Inject
    private Samples samples;

    @Inject
    private Budget budget;

    /** The first rows of every bus and into every output, by name, from each input's own sample. */
    public Map<String, Preview> buses(Project draft) {
        caller.require(Role.ADMINISTRATOR);
        return Buses.of(draft, input -> input(draft, input, null));
    }

    /** The same from rows that the caller has kept. */
    public Map<String, Preview> buses(Project draft, Function<Operator, Preview> inputs) {
        caller.require(Role.VIEWER);
        return Buses.of(draft, inputs);
    }

    /**
     * The first rows of an input, with the parameters at their defaults.
     *
     * @param chosen for an {@code inputFile}, a sample to read instead of its own
     */
    public Preview input(Project draft, Operator input, @Nullable Sample chosen) {
        caller.require(Role.ADMINISTRATOR);
        try {
            if ((input instanceof InputSql sql && sql.connection().isEmpty())
                    || (input instanceof InputFolder listed
                            && listed.connection().isEmpty())) {
                return Preview.failed("Choose a connection for \"" + input.name() + "\".");
            }
            if (!(input instanceof InputFile file)) {
                return budget.call(() -> {
                    try (InputRows rows = new OtherInputs(site, site).rows(input, Buses.defaults(draft))) {
                        return Preview.of(rows.columns(), rows);
                    } catch (SQLException e) {
                        return Preview.failed(Faults.explain(e));
                    }
                });
            }
            Sample sample = chosen != null ? chosen : sample(draft, file).orElse(null);
            if (sample == null) {
                return Preview.failed("There is no file to preview. Choose a template for \"" + input.name() + "\".");
            }
            ReadSettings settings = ReadSettings.of(file.layout(), Instant.now())
                    .withEmission(file.emissionInForce())
                    .withStrict(Boolean.TRUE.equals(file.strict()));
            return sample instanceof Sample.Stored stored && readsAllFilesWhole(file)
                    ? wholeFiles(draft, file, stored, settings)
                    : samples.preview(sample, settings);
        } catch (InvalidException e) {
            return Buses.unsound(e);
        } catch (IOException | NoMemoryException | RefusedException e) {
            return Preview.failed(Faults.explain(e));
        }
    }

    /** The input's template text or file, or else a file that it would pick up or has archived. */
    public Optional<Sample> sample(Project draft, InputFile input) throws IOException {
        caller.require(Role.ADMINISTRATOR);
        if (input.templateText() != null) {
            return Optional.of(new Sample.Pasted(input.templateText()));
        }
        if (input.connection().isEmpty()) {
            return Optional.empty();
        }
        Parameters parameters = Buses.defaults(draft);
        var pickup = new Pickup("", input, parameters, site);
        Folder folder = pickup.folder();
        String archive =
                pickup.locate(input.afterReadInForce().processedFolder().replaceFirst("(?s)[^/]*\\$\\{.*", ""));
        String template = input.templateFile() == null ? "" : parameters.fill(input.templateFile());
        List<String> places = new ArrayList<>(List.of(
                pickup.template().orElse(pickup.locate(template)),
                Folder.asFolder(archive) + Folder.fileName(template)));
        places.addAll(matching(pickup, pickup.start(), parameters));
        places.addAll(matching(pickup, Folder.asFolder(archive), parameters));
        String connection = parameters.fill(input.connection());
        return places.stream()
                .filter(place -> Files.isRegularFile(folder.base().resolve(place)))
                .findFirst()
                .map(place -> new Sample.Stored(connection, place));
    }

    /** The locations in a folder that fit the input's mask, by name. */
    private static List<String> matching(Pickup pickup, String folder, Parameters parameters) throws IOException {
        Path directory = pickup.folder().resolve(folder);
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        String mask = pickup.input().mask();
        var selection = new Selection(mask == null ? null : parameters.fill(mask), null, null, null);
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.limit(MOST_NAMES)
                    .map(entry -> String.valueOf(entry.getFileName()))
                    .filter(name -> selection.objection(name).isEmpty())
                    .sorted()
                    .map(name -> folder + name)
                    .toList();
        }
    }

    private static boolean readsAllFilesWhole(InputFile input) {

        return input.recognitionInForce() == InputFile.Recognition.ALL
                && input.emissionInForce() != Emission.LINE
                && (input.emissionInForce() == Emission.FILE
                        || Layouts.format(input.layout()).has(Trait.ONE_VALUE));
    }

    /** A row for the sample, and one for each other file that waits, as long as they are few and small. */
    private Preview wholeFiles(Project draft, InputFile input, Sample.Stored sample, ReadSettings settings)
            throws IOException {
        Parameters parameters = Buses.defaults(draft);
        var pickup = new Pickup("", input, parameters, site);
        Preview preview = samples.preview(sample, settings);
        long bytes = 0;
        for (String location : matching(pickup, pickup.start(), parameters)) {
            Path file = pickup.folder().base().resolve(location);
            if (preview.error() == null
                    && !location.equals(sample.location())
                    && pickup.takes(location)
                    && Files.isRegularFile(file)) {
                bytes += Files.size(file);
                if (bytes > Sample.MOST_BYTES || preview.rows().size() == MOST_FILES) {
                    return preview.withMore();
                }
                preview =
                        preview.followedBy(samples.preview(new Sample.Stored(sample.connection(), location), settings));
            }
        }
        return preview;
    }
}
