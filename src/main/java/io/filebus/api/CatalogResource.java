package io.filebus.api;

import io.filebus.bus.Block;
import io.filebus.bus.BusColumn;
import io.filebus.bus.Reject;
import io.filebus.catalog.Catalog;
import io.filebus.catalog.Contents;
import io.filebus.catalog.Finding;
import io.filebus.catalog.Installs;
import io.filebus.catalog.Plan;
import io.filebus.catalog.Preview;
import io.filebus.catalog.Previews;
import io.filebus.catalog.Review;
import io.filebus.catalog.Sample;
import io.filebus.catalog.Samples;
import io.filebus.detect.Detection;
import io.filebus.layout.Column;
import io.filebus.layout.Emission;
import io.filebus.layout.Format;
import io.filebus.layout.Layout;
import io.filebus.project.Documents;
import io.filebus.project.InvalidException;
import io.filebus.project.JsonValues;
import io.filebus.project.Problem;
import io.filebus.project.Project;
import io.filebus.project.Schedule;
import io.filebus.security.Caller;
import io.filebus.service.DeletedProjects;
import io.filebus.service.Projects;
import io.filebus.store.Role;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonValue;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code /catalog}: the assistant's steps. Only {@code install} changes anything. */
@Path("catalog")
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class CatalogResource {
    private static final int FIRINGS = 5;

    /** A sample, as {@code file} in a {@code connection}, {@code text}, or base64 {@code data}, and what is stated about it. */
    public record Look(
            @Nullable String connection,
            @Nullable String file,
            @Nullable String text,
            @Nullable String data,
            @Nullable Format format,
            @Nullable List<Column> columns,
            @Nullable Emission emission,
            @Nullable String project) {
        Layout layout() {
            return new Layout(format, columns);
        }

        Sample sample() {
            if (Stream.of(connection, text, data).filter(Objects::nonNull).count() != 1) {
                throw new InvalidException("", "expected exactly one of connection, text and data");
            }
            if (data == null) {
                return text == null ? stored() : new Sample.Pasted(text);
            }
            try {
                return new Sample.Uploaded(
                        Objects.toString(file, ""), Base64.getDecoder().decode(data.replaceAll("\\s", "")));
            } catch (IllegalArgumentException e) {
                throw new InvalidException("data", "expected base64: " + e.getMessage());
            }
        }

        Sample.Stored stored() {
            if (connection == null || file == null) {
                throw new InvalidException(connection == null ? "connection" : "file", "is required");
            }
            return new Sample.Stored(connection, file);
        }
    }

    /** What was detected. {@code layout} is the part to save. */
    public record Detected(
            Format format,
            List<Column> columns,
            Emission emission,
            List<String> notes,
            Layout layout,
            List<String> lines) {}

    /** A preview, with each row keyed by column name. */
    public record Shown(
            List<BusColumn> columns,
            JsonValue rows,
            List<Reject> rejects,
            List<String> notes,
            boolean more,
            @Nullable String error) {
        static Shown of(Preview preview) {
            Block block = preview.rows();
            var rows = Documents.JSON.createArrayBuilder();
            for (int row = 0; row < block.size(); row++) {
                rows.add(JsonValues.row(block, row));
            }
            return new Shown(
                    block.columns(), rows.build(), preview.rejects(), preview.notes(), preview.more(), preview.error());
        }
    }

    /** A review, with the next firings of the plan's schedule. */
    public record Reviewed(
            String project,
            int basedOn,
            List<Review.Item> objects,
            List<String> firings,
            JsonValue document,
            List<Problem> problems,
            @Nullable String notice) {}

    @Inject
    private Caller caller;

    @Inject
    private Catalog catalog;

    @Inject
    private Samples samples;

    @Inject
    private Previews previews;

    @Inject
    private Installs installs;

    @Inject
    private DeletedProjects deleted;

    @GET
    @Path("connections/{connection}")
    public Contents browse(
            @PathParam("connection") String connection,
            @QueryParam("folder") @DefaultValue("") String folder,
            @QueryParam("filter") @DefaultValue("") String filter,
            @BeanParam PageQuery query)
            throws IOException {
        return catalog.browse(connection, folder, filter, query.page());
    }

    @POST
    @Path("detect")
    @Takes(Look.class)
    public String detect(InputStream body) throws IOException {
        Look look = read(body, Look.class);
        Finding found = samples.detect(look.sample(), look.layout());
        Detection all = found.detection();
        return Documents.write(
                new Detected(all.format(), all.columns(), all.emission(), all.notes(), found.lasting(), found.lines()));
    }

    @POST
    @Path("preview")
    @Takes(Look.class)
    public Shown preview(InputStream body) throws IOException {
        Look look = read(body, Look.class);
        return Shown.of(samples.preview(
                look.sample(), look.layout(), Objects.requireNonNullElse(look.emission(), Emission.ROWS)));
    }

    @POST
    @Path("suggest")
    @Takes(Look.class)
    public String suggest(InputStream body) throws IOException {
        Look look = read(body, Look.class);
        return Documents.write(
                catalog.suggest(look.stored(), look.layout(), look.project()).plan());
    }

    @POST
    @Path("review")
    @Takes(Plan.class)
    public Reviewed review(InputStream body) throws IOException {
        Plan plan = read(body, Plan.class);
        Review review = installs.review(plan);
        List<String> firings = new Schedule(plan.schedule().trigger())
                .next(Instant.now(), FIRINGS).stream()
                        .map(DateTimeFormatter.ISO_OFFSET_DATE_TIME::format)
                        .toList();
        return new Reviewed(
                review.project(),
                review.basedOn(),
                review.objects(),
                firings,
                Documents.tree(review.document()),
                review.problems(),
                deleted.remains(review.project())
                        .map(remains -> review.project() + " would take over " + remains.words() + ".")
                        .orElse(null));
    }

    @POST
    @Path("install")
    @Takes(Plan.class)
    @Gives(Project.class)
    public Response install(@QueryParam("fresh") boolean fresh, InputStream body) throws IOException {
        return Answers.saved(installs.install(read(body, Plan.class), Projects.Start.of(fresh)));
    }

    @POST
    @Path("buses")
    @Takes(Project.class)
    public Map<String, Shown> buses(InputStream body) throws IOException {
        Map<String, Shown> shown = new LinkedHashMap<>();
        previews.buses(read(body, Project.class)).forEach((bus, preview) -> shown.put(bus, Shown.of(preview)));
        return shown;
    }

    /** The role comes first, so that nobody else can have a large sample decoded. */
    private <T> T read(InputStream body, Class<T> type) throws IOException {
        caller.require(Role.ADMINISTRATOR);
        return Requests.body(body, type);
    }
}
