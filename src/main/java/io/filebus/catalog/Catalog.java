package io.filebus.catalog;

import io.filebus.folder.Folder;
import io.filebus.folder.Glob;
import io.filebus.layout.Column;
import io.filebus.layout.FormatType;
import io.filebus.layout.Layouts;
import io.filebus.project.AfterRead;
import io.filebus.project.InputFile;
import io.filebus.project.Project;
import io.filebus.run.Site;
import io.filebus.run.service.Projects;
import io.filebus.security.Caller;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The assistant's first steps: find a file in a folder connection, and suggest what to do with its kind. */
@ApplicationScoped
public class Catalog {
    private static final Plan.Cron USUAL_SCHEDULE = new Plan.Cron("*/5 * * * *", null);
    private static final int NAME_LENGTH = 60;

    @Inject
    private Caller caller;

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
     * The decisions to start from. Where the assistant has already worked on the project, they are those made then.
     *
     * @param project by default one named after the file
     */
    public Plan suggest(Sample.Stored sample, Finding found, @Nullable String project) throws IOException {
        caller.require(Role.ADMINISTRATOR);
        Folder base = site.folder(sample.connection());
        String location = base.locate(Contents.within(base, sample.location()));
        String name = Folder.fileName(location);
        String folder = Folder.parent(location).replaceFirst("(^|/)(processed|failed)/$", "$1");
        Plan plan = PlanBuilder.builder()
                .project(project != null ? project : freeName(name, sample.connection(), folder))
                .connection(sample.connection())
                .folder(folder.isEmpty() ? null : folder.substring(0, folder.length() - 1))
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
        return installs.lastPlan(plan.project())
                .map(last -> continued(last, plan))
                .orElse(plan);
    }

    /** The earlier decisions, and the earlier form of each column that the file still has. */
    private static Plan continued(Plan last, Plan fresh) {
        FormatType type = Layouts.format(fresh.layout()).type();
        if (Layouts.format(last.layout()).type() != type) {
            return fresh.withSchedule(last.schedule()).withTarget(last.target()).withNames(last.names());
        }
        Map<String, Column> known = new HashMap<>();
        Layouts.columns(last.layout()).forEach(column -> known.put(column.heading(), column));
        Stream<Column> columns =
                Layouts.columns(fresh.layout()).stream().map(column -> known.getOrDefault(column.heading(), column));
        Stream<Column> origins = Layouts.columns(last.layout()).stream().filter(column -> column.origin() != null);
        return PlanBuilder.builder(last)
                .connection(fresh.connection())
                .folder(fresh.folder())
                .file(fresh.file())
                .mask(
                        new Glob(last.mask()).matches(Folder.fileName(String.valueOf(fresh.file())))
                                ? last.mask()
                                : fresh.mask())
                .format(fresh.format())
                .columns(
                        type == FormatType.FIXED
                                ? last.columns()
                                : Stream.concat(columns, origins).distinct().toList())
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
