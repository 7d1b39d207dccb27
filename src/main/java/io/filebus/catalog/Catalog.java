package io.filebus.catalog;

import io.filebus.bus.RefusedException;
import io.filebus.connection.Site;
import io.filebus.folder.Folder;
import io.filebus.folder.Glob;
import io.filebus.layout.Column;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.layout.Layouts;
import io.filebus.layout.Trait;
import io.filebus.project.AfterRead;
import io.filebus.project.InputFile;
import io.filebus.project.Project;
import io.filebus.security.Caller;
import io.filebus.service.Projects;
import io.filebus.store.Page;
import io.filebus.store.Role;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalog's first steps: find a file in a folder connection, and suggest what to do with its kind. */
@ApplicationScoped
public class Catalog {
    private static final Plan.Cron USUAL_SCHEDULE = new Plan.Cron("*/5 * * * *", null);
    private static final int NAME_LENGTH = 60;

    /**
     * A plan, and what it was made from.
     *
     * @param stated the part of its format that was not detected from this file
     */
    public record Suggestion(Plan plan, Finding found, Format stated) {}

    @Inject
    private Caller caller;

    @Inject
    private Samples samples;

    @Inject
    private Site site;

    @Inject
    private Projects projects;

    @Inject
    private Installs installs;

    /** Lists a folder of a connection, and opens no file. */
    public Contents browse(String connection, String folder, String filter, Page page) throws IOException {
        caller.require(Role.ADMINISTRATOR);
        return Contents.of(site.folder(connection), folder, filter, page);
    }

    /**
     * The decisions to start from. Where the catalog has already worked on the project, they are those made then.
     *
     * @param project by default one named after the file
     */
    public Suggestion suggest(Sample.Stored sample, Layout given, @Nullable String project) throws IOException {
        Finding found = samples.detect(sample, given);
        if (found.detection().columns().isEmpty()) {
            throw new RefusedException("The file " + sample.location() + " is empty. Choose one that has rows.");
        }
        Folder base = site.folder(sample.connection());
        String location = base.locate(Contents.within(base, sample.location()));
        String name = Folder.fileName(location);
        String folder = Folder.asFolder(arrivalFolder(location));
        Plan plan = PlanBuilder.builder()
                .project(project != null ? project : freeName(name, sample.connection(), folder))
                .connection(sample.connection())
                .folder(folder.isEmpty() ? null : arrivalFolder(location))
                .file(location.substring(folder.length()))
                .format(found.lasting().format())
                .columns(found.lasting().columns())
                .mask(Masks.suggest(
                        name, List.copyOf(Contents.list(base.resolve(folder)).keySet())))
                .emission(found.detection().emission())
                .afterRead(new AfterRead(AfterRead.Action.MOVE, "processed", null, null, null))
                .schedule(USUAL_SCHEDULE)
                .names(Plan.Names.USUAL)
                .build();
        Plan last = installs.lastPlan(plan.project()).orElse(null);
        if (last == null) {
            return new Suggestion(plan, found, Layouts.format(given));
        }
        if (Layouts.format(last.layout()).type() != found.detection().format().type()) {
            Plan other =
                    plan.withSchedule(last.schedule()).withTarget(last.target()).withNames(last.names());
            return new Suggestion(other, found, Layouts.format(given));
        }
        return (given.format() == null ? asBefore(sample, last) : Optional.<Finding>empty())
                .map(same -> new Suggestion(continued(last, plan, same.lasting()), same, Layouts.format(last.layout())))
                .orElseGet(() -> new Suggestion(continued(last, plan, found.lasting()), found, Layouts.format(given)));
    }

    /** The folder that a file came to, also if it has been archived since, without a slash at its end. */
    public static String arrivalFolder(String location) {
        return Folder.parent(location).replaceFirst("((^|/)(processed|failed))?/$", "");
    }

    /** The file in the earlier format, which a person may have corrected, if that still shows any of its columns. */
    private Optional<Finding> asBefore(Sample sample, Plan last) throws IOException {
        Format format = Layouts.format(last.layout());
        Set<String> headings =
                Layouts.columns(last.layout()).stream().map(Column::heading).collect(Collectors.toSet());
        try {
            return Optional.of(samples.detect(
                            sample, new Layout(format, format.has(Trait.WIDTHS) ? last.columns() : null)))
                    .filter(found -> found.detection().columns().stream()
                            .map(Column::heading)
                            .anyMatch(headings::contains));
        } catch (RefusedException e) {
            return Optional.empty();
        }
    }

    /** The earlier decisions, and the earlier form of each column that the file still has. */
    private static Plan continued(Plan last, Plan fresh, Layout layout) {
        Map<String, Column> known = new HashMap<>();
        Layouts.columns(last.layout()).forEach(column -> known.put(column.heading(), column));
        List<String> leftOut = Objects.requireNonNullElse(last.leftOut(), List.of());
        Stream<Column> columns = Layouts.columns(layout).stream()
                .filter(column -> !leftOut.contains(column.heading()))
                .map(column -> known.getOrDefault(column.heading(), column));
        Stream<Column> origins = Layouts.columns(last.layout()).stream().filter(column -> column.origin() != null);
        return PlanBuilder.builder(last)
                .connection(fresh.connection())
                .folder(fresh.folder())
                .file(fresh.file())
                .mask(
                        new Glob(last.mask()).matches(Folder.fileName(String.valueOf(fresh.file())))
                                ? last.mask()
                                : fresh.mask())
                .format(layout.format())
                .columns(Stream.concat(columns, origins).distinct().toList())
                .build();
    }

    /** The file's name without its date and extension, numbered if a project of that name reads another folder. */
    private String freeName(String file, String connection, String folder) {
        String stem = file.replaceFirst("(?s)\\..*", "")
                .replaceAll("[^\\p{L}\\p{N}_]+", "-")
                .replaceAll("^[-_\\d]+|[-_\\d]+$", "")
                .toLowerCase(Locale.ROOT);
        String name = stem.isEmpty() || stem.length() > NAME_LENGTH ? "feed" : stem;
        return Stream.iterate(1, number -> number + 1)
                .map(number -> number == 1 ? name : name + "-" + number)
                .filter(candidate -> projects.find(candidate)
                        .map(saved -> reads(saved.document(), connection, folder))
                        .orElse(true))
                .findFirst()
                .orElseThrow();
    }

    private static boolean reads(Project project, String connection, String folder) {
        return project.operatorsOf(InputFile.class).stream()
                .anyMatch(input -> input.connection().equals(connection)
                        && Folder.asFolder(Objects.toString(input.folder(), "")).equals(folder));
    }
}
