package io.filebus.catalog;

import io.filebus.bus.Portions;
import io.filebus.bus.RefusedException;
import io.filebus.folder.Folder;
import io.filebus.folder.Selection;
import io.filebus.project.InputFile;
import io.filebus.project.InvalidException;
import io.filebus.project.Operator;
import io.filebus.project.Parameters;
import io.filebus.project.Project;
import io.filebus.read.ReadSettings;
import io.filebus.run.Faults;
import io.filebus.run.Site;
import io.filebus.run.load.Input;
import io.filebus.run.load.OtherFlows;
import io.filebus.run.pickup.Pickup;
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

    @Inject
    private Caller caller;

    @Inject
    private Site site;

    @Inject
    private Samples samples;

    @Inject
    private OtherFlows otherFlows;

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
            if (!(input instanceof InputFile file)) {
                Input.Opened opened = otherFlows.open(input, Buses.defaults(draft));
                try (Portions portions = opened.portions()) {
                    return Preview.of(opened.columns(), portions);
                }
            }
            Sample sample = chosen != null ? chosen : sample(draft, file).orElse(null);
            return sample == null
                    ? Preview.failed("There is no file to preview. Choose a template for \"" + input.name() + "\".")
                    : samples.preview(
                            sample,
                            ReadSettings.of(file.layout(), Instant.now())
                                    .withEmission(file.emissionInForce())
                                    .withStrict(Boolean.TRUE.equals(file.strict())));
        } catch (InvalidException e) {
            return Buses.unsound(e);
        } catch (IOException | SQLException | RefusedException e) {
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
        var selection = new Selection(input.mask() == null ? null : parameters.fill(input.mask()), null, null, null);
        for (String place : List.of(pickup.start(), Folder.asFolder(archive))) {
            if (Files.isDirectory(folder.resolve(place))) {
                try (Stream<Path> entries = Files.list(folder.resolve(place))) {
                    entries.limit(MOST_NAMES)
                            .map(entry -> String.valueOf(entry.getFileName()))
                            .filter(name -> selection.objection(name).isEmpty())
                            .sorted()
                            .forEach(name -> places.add(place + name));
                }
            }
        }
        String connection = parameters.fill(input.connection());
        return places.stream()
                .filter(place -> Files.isRegularFile(folder.base().resolve(place)))
                .findFirst()
                .map(place -> new Sample.Stored(connection, place));
    }
}
